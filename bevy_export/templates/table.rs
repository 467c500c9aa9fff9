impl Parameters for __STRUCT__ {
    fn plain() -> Self {
        __PLAIN__
    }

    fn set(&mut self, name: &str, value: &Value, __IMAGES__: &mut Images) -> Checked<()> {
        match name {
            __ARMS__
            _ => return Err("is not a parameter of __STRUCT__.".into()),
        }
        Ok(())
    }
}
