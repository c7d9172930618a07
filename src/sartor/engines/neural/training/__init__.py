"""General models, trained on a whole memory."""
