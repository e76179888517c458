"""posecls."""
