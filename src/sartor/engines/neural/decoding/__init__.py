"""Search, its n-gram posterior bias and speculative tokens, and word alignment."""
