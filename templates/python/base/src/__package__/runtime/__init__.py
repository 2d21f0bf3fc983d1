"""The plumbing. You should not need to edit it, and `create-mcp-server upgrade` replaces it."""
