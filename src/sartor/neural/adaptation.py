"""Tunes a model for each sentence of a batch on that sentence's own examples.

Only the output matrices of the upper decoder blocks' feed-forward layers are tuned. All that lies
below them is the same at every step, so an example passes through it once, and never backwards.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from sartor.neural.cache import Context
from sartor.neural.linear import Linear
from sartor.neural.lowrank import Batch, Factors, Tape, Update
from sartor.neural.network import Decoding, Network
from sartor.neural.packing import batches

# A step is sized so that, to first order, it would lower the example's loss by this many times
# that loss (Polyak's rule), times the lesson's strength. Nothing here depends on a model's scale.
STEP = 2.2
MARGIN = 2.0  # by which the right token's logit should lead, so that it also wins in a new sentence
RIVALS = 8  # tokens a position that stay in the softmax; the rest have next to no gradient
TOKENS_AT_ONCE = 1024


class Pair(NamedTuple):
    source: tuple[int, ...]
    target: tuple[int, ...]  # from the decoder's prefix to the end token


class Lesson(NamedTuple):
    """What one sentence's model is to learn."""

    examples: Sequence[Pair]  # the most useful first
    strength: float


def schedule(count: int) -> list[int]:
    """The examples in the order of their steps: all, the best two, and the best.

    Each round ends with the best example, since the last step weighs most.
    """
    return [index for size in (count, 2, 1) for index in reversed(range(min(size, count)))]


def tuned_blocks(network: Network) -> range:
    return range(len(network.decoder_blocks) // 2, len(network.decoder_blocks))


class _Prepared(NamedTuple):
    """An example after the frozen part of the network."""

    hidden: Tensor  # (tokens, width)
    context: tuple[Context, int]  # and its row there


@dataclass
class _Student:
    lesson: Lesson
    steps: list[Pair]
    shortlist: Tensor  # the tokens of its softmax, in ascending order
    seen: set[Pair] = field(default_factory=set)
    update: Update = field(default_factory=Update)


def adapt(network: Network, lessons: Sequence[Lesson], prefix_length: int = 1) -> list[Update]:
    """`prefix_length` target tokens are given to the decoder, and so are not learnt."""
    nothing = torch.empty(0, dtype=torch.long, device=network.device)
    students = [
        _Student(
            lesson,
            [lesson.examples[i] for i in schedule(len(lesson.examples)) if lesson.strength > 0],
            nothing,
        )
        for lesson in lessons
    ]
    prepared = _prepare(
        network, list(dict.fromkeys(pair for each in students for pair in each.steps))
    )
    for step in range(max((len(student.steps) for student in students), default=0)):
        active = [student for student in students if step < len(student.steps)]
        for batch in batches(
            [len(student.steps[step].target) for student in active], TOKENS_AT_ONCE
        ):
            chosen = [active[index] for index in batch]
            _step(
                network,
                chosen,
                [student.steps[step] for student in chosen],
                prepared,
                prefix_length,
            )
    return [student.update for student in students]


@torch.no_grad()
def _prepare(network: Network, pairs: list[Pair]) -> dict[Pair, _Prepared]:
    tuned = tuned_blocks(network)
    prepared = {}
    for batch in batches([max(map(len, pair)) for pair in pairs], TOKENS_AT_ONCE):
        context = network.encode([pairs[index].source for index in batch])
        decoding = Decoding(network, [pairs[index].target[:-1] for index in batch], context)
        hidden = decoding.run(decoding.embedded, range(tuned.start), Batch(decoding.packing))
        upper = Context({layer: context.layers[layer] for layer in tuned}, context.packing)
        for row, (index, tokens) in enumerate(zip(batch, decoding.packing.slices, strict=True)):
            prepared[pairs[index]] = _Prepared(hidden[tokens], (upper, row))
    return prepared


def _step(
    network: Network,
    students: list[_Student],
    pairs: list[Pair],
    prepared: dict[Pair, _Prepared],
    prefix_length: int,
) -> None:
    tuned = tuned_blocks(network)
    context = Context.gather([prepared[pair].context for pair in pairs], tuned)
    decoding = Decoding(network, [pair.target[:-1] for pair in pairs], context)
    tape = Tape({network.decoder_blocks[layer].feed_forward.down for layer in tuned})
    batch = Batch(decoding.packing, [student.update for student in students], tape)
    with torch.enable_grad():
        states = decoding.finish(
            torch.cat([prepared[pair].hidden for pair in pairs]), tuned.start, batch
        )

    learnt = [slice(row.start + prefix_length - 1, row.stop) for row in decoding.packing.slices]
    labels = [torch.tensor(pair.target[prefix_length:], device=network.device) for pair in pairs]
    rows = [states.detach()[tokens] for tokens in learnt]
    _widen_shortlists(network.output, students, pairs, rows, labels)
    losses, gradient = [], torch.zeros_like(states)
    for student, tokens, row, wanted in zip(students, learnt, rows, labels, strict=True):
        loss, gradient[tokens] = _loss_and_gradient(network.output, student.shortlist, row, wanted)
        losses.append(loss)
    for student, loss, gradients in zip(
        students, losses, tape.gradients(states, gradient), strict=True
    ):
        _descend(student.update, gradients, STEP * student.lesson.strength * loss)


def _widen_shortlists(
    output: Linear,
    students: list[_Student],
    pairs: list[Pair],
    states: list[Tensor],
    labels: list[Tensor],
) -> None:
    """The whole vocabulary is scored just once an example, to find the tokens that compete."""
    new = [row for row, student in enumerate(students) if pairs[row] not in student.seen]
    if not new:
        return
    chunks = torch.cat([states[row] for row in new]).split(192)
    rivals = torch.cat([output(chunk).topk(RIVALS, sorted=False).indices for chunk in chunks])
    for row, found in zip(new, rivals.split([len(labels[row]) for row in new]), strict=True):
        student = students[row]
        student.shortlist = torch.cat([student.shortlist, found.flatten(), labels[row]]).unique()
        student.seen.add(pairs[row])


def _loss_and_gradient(
    output: Linear, shortlist: Tensor, states: Tensor, labels: Tensor
) -> tuple[float, Tensor]:
    """Cross-entropy with a margin, summed over (tokens, width) states, and its gradient by them."""
    weight = output.weight.index_select(0, shortlist)
    logits = (states @ weight.T).float()
    if output.bias is not None:
        logits += output.bias[shortlist]
    is_right = (shortlist == labels[:, None]).float()
    scores = (logits - MARGIN * is_right).log_softmax(-1)
    return -float((scores * is_right).sum()), (scores.exp() - is_right).to(weight.dtype) @ weight


def _descend(update: Update, gradients: dict[Linear, Factors], fall: float) -> None:
    """Move each layer by the same share of its norm, far enough to lower the loss by `fall`."""
    norms = {
        layer: float(gradient.squared_norm().clamp(min=0).sqrt())
        for layer, gradient in gradients.items()
    }
    slope = sum(layer.norm * norm for layer, norm in norms.items())
    if not (0 < slope < math.inf and 0 < fall < math.inf):
        return
    for layer, (inputs, outputs) in gradients.items():
        if norms[layer] > 0:
            update.add(
                layer, Factors(inputs, outputs * (-fall / slope * layer.norm / norms[layer]))
            )
