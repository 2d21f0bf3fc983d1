"""One module a resource. Each is imported at start, and registers itself."""
