"""Search, and what guides it."""
