"""Times a Marian model on 1, 2, 4, … cores, and on the GPU if there is one. Linux only.

`--widen` times a copy that has OPUS-MT's shape and writes nearly the same, so that it does the same
work. Random weights would run every sentence to its length limit, and retry it.
"""

import argparse
import multiprocessing
import os
import re
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import Corpus, parse_arguments, prepared, row

from sartor import Translator

WARM_UP, ALONE = 16, 30  # sentences: for each core, and one at a time
LAYERS = 6


def measure(model, corpus, split, count, **hardware):
    """ms a sentence in a long file, ms for one at a time, and BLEU."""
    sources, references = corpus.sides(split, count)
    translator = Translator(corpus.memory(), model=model, **hardware)
    others = corpus.sides("dev" if split == "test" else "test")[0]
    prepared(translator, others[: WARM_UP * len(os.sched_getaffinity(0))], is_long_file=True)

    def timed(work):
        start = time.perf_counter()
        results = list(map(str, work))
        return results, 1000 * (time.perf_counter() - start) / len(results)

    translations, in_file = timed(translator.translate_all(sources))
    _, alone = timed(map(translator.translate, sources[:ALONE]))
    return in_file, alone, corpus.bleu(translations, references)


def on_cores(cores, work, *arguments, **options):
    """In a new process, as torch counts the cores when it is imported."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, os.sched_setaffinity, (0, allowed)) as pool:
        return pool.submit(work, *arguments, **options).result()


def has_gpu():
    import torch

    return torch.cuda.is_available()


def widen(small, folder):
    """Twice the width, heads and inner width, and LAYERS layers; the new ones add next to nothing.

    Each unit of the hidden state is doubled. Layers read the first of the two, as only that one has
    the sinusoid that it had before.
    """
    import torch

    from sartor.engines.neural.model.checkpoint import Checkpoint

    def doubled(name, tensor):
        if name == "shared.weight":
            return tensor.repeat_interleave(2, 1) / 2**0.5  # it is scaled by the width's root
        if name == "final_logits_bias":
            return tensor
        if not re.search(r"[qkv]_proj|fc1", name):
            tensor = tensor.repeat_interleave(2, 0)
            return tensor.repeat(1, 2) / 2 if tensor.dim() == 2 else tensor
        if tensor.dim() == 2:
            tensor = torch.stack([tensor, 0 * tensor], 2).flatten(1)
        return torch.cat([tensor, tensor])

    checkpoint = Checkpoint.read(small)
    config = dict(checkpoint.config)
    tensors = {name: doubled(name, tensor) for name, tensor in checkpoint.tensors.items()}
    for side in ("encoder", "decoder"):
        last = config[f"{side}_layers"] - 1
        for name in [name for name in tensors if name.startswith(f"{side}.layers.{last}.")]:
            own = tensors[name]
            plain = torch.full_like(own, "weight" in name) if "norm" in name else own / 100
            for layer in range(last + 1, LAYERS):
                tensors[name.replace(f".{last}.", f".{layer}.")] = plain.clone()
            if "final_layer_norm" in name:  # it moves to the top, where the output reads both units
                top = name.replace(f".{last}.", f".{LAYERS - 1}.")
                tensors[name], tensors[top] = plain, own / (2**0.5 if side == "decoder" else 1)
        config |= {key: 2 * config[key] for key in (f"{side}_attention_heads", f"{side}_ffn_dim")}
        config[f"{side}_layers"] = LAYERS
    config["d_model"] *= 2
    shutil.copytree(small, folder, ignore=shutil.ignore_patterns("*.bin"), dirs_exist_ok=True)
    Checkpoint(config, tensors).write(folder)


def main():
    most = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("model", type=Path, help="a folder, English to French")
    parser.add_argument("--widen", action="store_true")
    parser.add_argument("--corpus", default="lohelp.en-fr")
    parser.add_argument(
        "--cores", nargs="*", type=int, default=[2**n for n in range(most.bit_length())]
    )
    arguments = parse_arguments(__doc__, count=500, parents=[parser])
    corpus = Corpus(arguments.shared / "data" / arguments.corpus)
    runs = {f"cores: {cores}": (cores, "cpu") for cores in arguments.cores}
    if on_cores(most, has_gpu):
        runs[f"GPU, cores: {most}"] = most, "cuda"
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch) if arguments.widen else arguments.model
        if arguments.widen:
            on_cores(most, widen, arguments.model, model)
        row(f"ms a sentence, {arguments.corpus}", "in a file", "one at a time", "BLEU")
        for label, (cores, device) in runs.items():
            task = model, corpus, arguments.split, arguments.n
            row(label, *(f"{each:.1f}" for each in on_cores(cores, measure, *task, device=device)))


if __name__ == "__main__":
    main()
