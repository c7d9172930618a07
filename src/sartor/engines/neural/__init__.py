"""Pretrained encoder-decoders, tuned afresh for each sentence. Only this package imports torch."""

import os

# torch reads these on first use, and has no other way to set them.
# oneDNN and its wrapper each keep a kernel for every number of tokens that they have seen, up to
# 1,024, which comes to hundreds of megabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")
os.environ.setdefault("LRU_CACHE_CAPACITY", "96")
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # huge pages for large tensors, on Linux
