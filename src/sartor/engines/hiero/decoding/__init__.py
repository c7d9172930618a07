"""The search for the best derivations of a sentence."""
