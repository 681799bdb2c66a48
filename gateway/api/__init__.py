"""The ways in: REST, the voice WebSocket, Socket.IO and the page."""
