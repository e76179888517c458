"""Making and checking a sample set."""
