"""`make bench`. Each figure is set beside a reference measured in the same run."""
