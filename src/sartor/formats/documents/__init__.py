"""Files to translate."""
