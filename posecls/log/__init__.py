"""The workout log: what was counted, the corrections to it, and its exports."""
