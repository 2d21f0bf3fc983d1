"""One module a tool. Each is imported at start, and registers itself."""
