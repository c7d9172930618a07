"""Tuning a model for one sentence."""
