"""The translation memory: its store, its index, and fuzzy matching."""
