"""Rules from aligned pairs."""
