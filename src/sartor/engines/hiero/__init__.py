"""The hierarchical phrase-based engine (Chiang 2007)."""
