"""Who may call, and what must be confirmed first."""
