"""One module a command. Each has `add_to(commands)`, and imports its heavy parts only to run."""
