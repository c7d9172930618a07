"""A segment's stages. Start with `translate.py`."""
