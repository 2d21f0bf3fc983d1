"""The server over Streamable HTTP. A stdio start imports none of this."""
