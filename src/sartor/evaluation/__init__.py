"""What Sartor gains on a memory: scores, by similarity band."""
