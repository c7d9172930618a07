"""Long jobs, of which a worker takes each segment its whole way, from retrieval on.

If only the engine's calls went there, this process would do a tenth of the work for every worker.
"""
