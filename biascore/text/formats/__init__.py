"""One reader a file format. Each is imported, with its library, only when a file needs it."""
