"""Engines whose output a test can foresee."""

import re
import zlib
from functools import partial

import numpy as np

from sartor import Memory, Translator
from sartor.engines.protocol import Output
from sartor.memory.splitting import NONE_SEEN
from sartor.text.inline.projection import Link
from sartor.text.words import word_spans


class ScriptedEngine:
    """Says what `answer` makes of each request. Its words align by their spelling."""

    name, fingerprint, seen = "scripted", "scripted", NONE_SEEN

    def __init__(self, answer, pool=None):
        self.answer, self.requests = answer, []
        self.teams = pool and partial(pool.submit, self.translate)

    def translate(self, requests):
        self.requests += requests
        return [[Output(self.answer(request))] for request in requests]

    def align(self, pairs):
        return [
            [
                Link(s, t, 1.0)
                for s in word_spans(source)
                for t in word_spans(target)
                if source[slice(*s)] == target[slice(*t)].removesuffix("ö")
            ]
            for source, target in pairs
        ]

    def unreadable(self, text):
        return []

    def calibrate(self, sample):
        return 1.0


class ScriptedJudge(ScriptedEngine):
    """Its vectors count letters, and it finds a pair the likelier the more `e`s it has."""

    is_fine_tuned = False

    def __init__(self):
        super().__init__(lambda request: request.text[::-1])
        self.embedded = []

    def embed(self, texts, *, in_context):
        self.embedded += texts
        vectors = np.zeros((len(texts), 64), np.float32)
        for row, text in zip(vectors, texts, strict=True):
            np.add.at(row, [zlib.crc32(c.encode()) % 64 for c in text.lower() if c.isalpha()], 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def log_likelihoods(self, pairs):
        return [pair.target.count("e") for pair in pairs]


def pseudo_translator(*pairs, source="en", target="de", backwards=False):
    """Adds `ö` to every word, and can put the words in reverse order."""

    def answer(request):
        words = re.sub(r"(?<=[a-z])\b", "ö", request.text).split(" ")
        return " ".join(words[::-1] if backwards else words)

    memory = Memory(source=source, target=target)
    for pair in pairs:
        memory.add(*pair)
    return Translator(memory, model=ScriptedEngine(answer))
