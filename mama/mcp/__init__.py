"""The MCP server. All but `server` and `http` need only the standard library, as set-up does."""
