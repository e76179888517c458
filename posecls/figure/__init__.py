"""A jointed body model, and a drawing of it."""
