"""From poses to labels, repetitions, sets and holds. Arrays in, arrays or events out."""
