"""The database: the journal, sessions, tokens, standing approvals and the audit trail."""
