"""Which words of a pair translate which."""
