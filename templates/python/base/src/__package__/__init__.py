"""An MCP server. server.py is the place to start reading."""
