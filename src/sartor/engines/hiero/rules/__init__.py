"""Grammars: their arrays, their text, and the roles of their rules."""
