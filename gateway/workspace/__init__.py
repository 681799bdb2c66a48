"""The built-in MCP server for one folder. It stands alone, and imports nothing else of Saychain."""
