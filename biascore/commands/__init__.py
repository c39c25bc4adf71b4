"""A command is a function, and its docstring is its help. Heavy imports wait until it runs."""
