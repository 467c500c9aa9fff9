"""Every shading formula, and the Python that describes and joins them. Needs no GPU."""
