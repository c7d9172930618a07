"""Pretrained encoder-decoders, tuned afresh for each sentence. Only this package imports torch."""
