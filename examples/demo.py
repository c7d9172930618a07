"""Translates a few sentences of a pump manual, without and with its eight-pair memory."""

import sys
from pathlib import Path

from sartor import Translator

SENTENCES = [
    "Replace the bearing every %d hours.",
    "The nut holds the seal in place.",
]

sys.stdout.reconfigure(encoding="utf-8")
adapted = Translator(Path(__file__).with_name("pump-manual.tsv"), model="google-t5/t5-small")
general = Translator(source="en", target="de", model=adapted.engine)
for sentence in SENTENCES:
    print(f"source          {sentence}")
    print(f"without memory  {general.translate(sentence)}")
    print(f"with memory     {adapted.translate(sentence)}\n")
