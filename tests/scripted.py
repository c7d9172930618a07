"""Engines whose output a test can foresee."""

import re
import zlib
from functools import partial

import numpy as np

from sartor import Memory, Translator
from sartor.engines.calls import at_once
from sartor.engines.protocol import Capabilities, Engine, Output
from sartor.text.inline.projection import Link
from sartor.text.words import word_spans


class ScriptedEngine(Engine):
    """Says what `answer` makes of each request. Its words align by their spelling."""

    name, capabilities = "scripted", Capabilities(aligns=True)

    def __init__(self, answer):
        self.answer, self.requests = answer, []

    def generate(self, waiting, share):
        return at_once(waiting, self.translate)

    def translate(self, requests):
        self.requests += requests
        return [[Output(self.answer(request))] for request in requests]

    def align(self, waiting, share):
        return at_once(waiting, partial(map, links_by_spelling))


def links_by_spelling(pair):
    return [
        Link(s, t, 1.0)
        for s in word_spans(pair.source)
        for t in word_spans(pair.target)
        if pair.source[slice(*s)].lower() == pair.target[slice(*t)].lower().removesuffix("ö")
    ]


class ScriptedScorer(ScriptedEngine):
    """Its vectors count letters, and it finds a pair the likelier the more `e`s it has."""

    capabilities = Capabilities(adapts=True, scores=True, aligns=True)

    def __init__(self):
        super().__init__(lambda request: request.text[::-1])
        self.embedded = []

    def calibrate(self, sample):
        return 1.0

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


def answers(operation, arguments):
    """Runs an engine's operation to its end."""
    found = {}
    for step in operation(dict(enumerate(arguments)), 1.0):
        found |= step
    return [found[number] for number in range(len(arguments))]


def count_steps(waiting, share):
    """An operation that a worker process can import."""
    return ({0: step} for step in range(100))
