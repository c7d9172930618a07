"""Feature weights, fitted for BLEU."""
