"""How each repetition was done."""
