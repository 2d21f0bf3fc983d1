"""One module a prompt. Each is imported at start, and registers itself."""
