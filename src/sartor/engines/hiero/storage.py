"""A model on disk. See docs/hiero.md for the format."""

import tokenize
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sartor.cache import digest
from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.extraction.corpus import Bitext, Corpus, Limits
from sartor.engines.hiero.hashing import HashTable
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.model import FEATURES, PRUNING_SIGNALS, Model
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.screening import SUSPECT, Norms
from sartor.engines.hiero.vocabulary import Sentences, SymbolTable
from sartor.engines.model_folder import Manifest, temporary_folder_for, write_manifest
from sartor.errors import SartorError
from sartor.text.languages import Languages

KIND = "hiero"
ARRAYS = "model.npz"
_DAMAGE = (  # as the manifest, the archive and the arrays' headers show it
    *(OSError, EOFError, ValueError, KeyError, TypeError, AttributeError, RuntimeError),
    *(SyntaxError, tokenize.TokenError, zipfile.BadZipFile),
)


def save(model: Model, languages: Languages, folder: Path) -> None:
    corpus, bitext, aligner = model.corpus, model.corpus.bitext, model.aligner
    settings = {
        "weights": _named(model.weights, FEATURES),
        "filter": model.filter.as_options(),
        "limits": corpus.limits._asdict(),
        "pads": model.pads,
        "made_from": model.made_from,
        "norms": model.norms._asdict(),
    }
    if model.pruning is not None:
        settings["pruning"] = _named(model.pruning, PRUNING_SIGNALS)
    with temporary_folder_for(folder) as temporary:
        np.savez(
            temporary / ARRAYS,
            words=_packed(model.vocabulary),
            source=bitext.source.words,
            forms=bitext.forms,
            target=bitext.target.words,
            links=bitext.links,
            source_suffixes=corpus.source_suffixes,
            target_suffixes=corpus.target_suffixes,
            monolingual=model.monolingual.words,
            ngrams=model.language_model.ngrams,
            stems=_packed(aligner.stems),
            stem_pairs=aligner.stem_pairs.keys,
            stem_counts=aligner.counts,
            stem_frequencies=aligner.frequencies,
            jumps=aligner.jumps,
            fingerprints=model.fingerprints,
            unfit=model.unfit,
            suspects=model.suspects,
        )
        write_manifest(temporary, Manifest(KIND, languages, settings))


def load(folder: Path, manifest: Manifest) -> Model:
    settings = manifest.settings
    try:
        pruning = settings.get("pruning")
        with np.load(folder / ARRAYS) as stored:  # the archive's checksums reveal damage
            source, target = Sentences.of(stored["source"]), Sentences.of(stored["target"])
            bitext = Bitext(source, stored["forms"], target, stored["links"])
            suffixes = [stored["source_suffixes"], stored["target_suffixes"]]
            return Model(
                _unpacked(stored["words"]),
                Aligner(
                    _unpacked(stored["stems"]),
                    HashTable.of(stored["stem_pairs"]),
                    *(stored[name] for name in ("stem_counts", "stem_frequencies", "jumps")),
                ),
                Corpus.of(bitext, Limits(**settings["limits"]).checked(), suffixes),
                Sentences.of(stored["monolingual"]),
                LanguageModel.of(stored["ngrams"]),
                stored["fingerprints"],
                stored["unfit"],
                bool(settings["pads"]),
                tuple(settings["made_from"]),
                _in_order(settings["weights"], FEATURES),
                Filter.parse(**settings["filter"]),
                norms=Norms(**settings.get("norms", {})),  # the first release stored neither
                suspects=stored.get("suspects", np.zeros(0, SUSPECT)),
                pruning=_in_order(pruning, PRUNING_SIGNALS) if pruning else None,
            )
    except _DAMAGE as error:
        cause = f"{type(error).__name__}: {error}"
        raise SartorError(f"{folder}: the model is damaged ({cause}); train it again") from error


def fingerprint(folder: Path, manifest: Manifest) -> str:
    """Of a model that loads. The archive has a checksum of each array."""
    with zipfile.ZipFile(folder / ARRAYS) as archive:
        return digest([manifest, [entry.CRC for entry in archive.infolist()]])


def _named(weights: Array, names: Sequence[str]) -> dict[str, float]:
    return dict(zip(names, weights.round(6).tolist(), strict=True))


def _in_order(weights: Mapping[str, float], names: Sequence[str]) -> Array:
    return np.array([float(weights.get(name, 0)) for name in names])


def _packed(vocabulary: SymbolTable) -> Array:
    return np.frombuffer("\n".join(vocabulary.words).encode(), np.uint8)


def _unpacked(data: Array) -> SymbolTable:
    return SymbolTable(data.tobytes().decode().split("\n"))
