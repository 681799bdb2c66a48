"""Saychain's process: the command line, the API, the conversation, MCP clients and the store."""
