"""What it takes to run on PostgreSQL, as one of several replicas."""
