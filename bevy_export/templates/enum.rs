/// The values of [`__STRUCT__::__PARAMETER__`].
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Debug, Clone)]
pub enum __ENUM__ {
    __VARIANTS__
}

impl __STRUCT__ {
    __CONSTANTS__
}
