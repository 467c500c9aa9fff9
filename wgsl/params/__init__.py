"""Parameters: their kinds, their values, and the classes that declare them."""
