impl Default for __STRUCT__ {
    fn default() -> Self {
        Self {
            __FIELDS__
        }
    }
}
