"""The scheduler, and the executors that run its batches."""
