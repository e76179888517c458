"""The stages put together, for one input or many."""
