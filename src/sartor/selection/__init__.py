"""What a sentence learns from."""
