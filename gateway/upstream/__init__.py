"""MCP clients, and the packs that describe their servers."""
