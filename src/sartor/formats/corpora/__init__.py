"""Readers of pairs."""
