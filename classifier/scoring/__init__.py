"""Using a model. Needs none of the libraries that make one."""
