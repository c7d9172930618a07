"""Chooses the model for a language pair, where the user names none."""

import logging
import os
import time
from itertools import product
from pathlib import Path

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.neural import hub
from sartor.engines.neural.probe import translates
from sartor.engines.neural.repository import AbsentError, NoAnswerError
from sartor.engines.neural.tokenization.language_codes import T5_TARGETS, m2m100_code, short_codes
from sartor.errors import NoModelError, SartorError
from sartor.text.languages import Language, Languages

log = logging.getLogger(__name__)

ABSENT_FOR = 7 * 24 * 3600  # seconds until the hub is asked again for a model that it lacked
SHORT_PATIENCE = 5  # seconds for it to answer, when another model is in the cache


def default_models(source: Language, target: Language) -> list[str]:
    """Openly licensed models that may serve the pair, the best first."""
    parts = product(("", "tc-big-"), short_codes(source), short_codes(target))
    names = ["Helsinki-NLP/opus-mt-{}{}-{}".format(*each) for each in parts]
    if m2m100_code(source) and m2m100_code(target):
        names.append("facebook/m2m100_418M")
    if source.code == "en" and target.code in T5_TARGETS:
        names += "google-t5/t5-base", "google-t5/t5-small"
    return names


def find_any_model(model: str | os.PathLike[str] | None, languages: Languages) -> tuple[str, Path]:
    """The name and the folder of that model, or of the default one."""
    if model is not None:
        return os.fspath(model), hub.find_model(os.fspath(model))
    name, folder = find_default_model(*languages)
    log.info("Using the model %s", name)
    return name, folder


def find_default_model(source: Language, target: Language) -> tuple[str, Path]:
    """The first that can be had and translates. Once the hub fails, only the cache is tried."""
    names, failure = default_models(source, target), None
    for place, name in enumerate(names):
        folder = hub.find_cached(name)
        if not folder and not failure:
            try:
                folder = _download(name, has_other=any(map(hub.find_cached, names[place:])))
            except NoAnswerError as error:
                failure = error
        if folder and _passes_probe(name, folder, source, target):
            if failure:
                log.info("%s; it will be tried again next time", failure)
            return name, folder
    raise NoModelError(
        str(failure or f"no model for {source} to {target} can be had; name one with --model")
    )


def _download(name: str, has_other: bool) -> Path | None:
    entry = f"absent-{digest(name)}"
    if has_other and time.time() - (read_entry(entry) or 0) < ABSENT_FOR:
        return None
    try:
        return hub.download(name, SHORT_PATIENCE if has_other else hub.PATIENCE)
    except NoAnswerError:
        raise
    except SartorError as error:
        log.debug("%s", error)
        if isinstance(error, AbsentError):
            write_entry(entry, time.time())
        return None


def _passes_probe(name: str, folder: Path, source: Language, target: Language) -> bool:
    entry = f"translates-{digest([folder, hub.fingerprint(folder), source, target])}"
    if (passes := read_entry(entry)) is None:
        with hub.explain_damage(name):
            passes = float(translates(folder, source, target))
        write_entry(entry, passes)
        if not passes:
            log.warning("%s does not translate %s to %s, and is passed over", name, source, target)
    return bool(passes)
