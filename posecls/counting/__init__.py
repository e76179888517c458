"""From poses over time to repetitions, sets and holds."""
