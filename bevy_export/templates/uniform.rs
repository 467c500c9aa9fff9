/// Its parameters, as the shader reads them.
#[derive(ShaderType, Clone, PartialEq)]
pub(crate) struct __STRUCT__Uniform {
    __FIELDS__
}

impl From<&__STRUCT__> for __STRUCT__Uniform {
    fn from(values: &__STRUCT__) -> Self {
        Self {
            __VALUES__
        }
    }
}
