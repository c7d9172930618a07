"""Inline codes: finding them, hiding them from an engine, and putting them back."""
