"""Serves translators' tools and the workbench over HTTP."""
