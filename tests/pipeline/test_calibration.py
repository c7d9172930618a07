import pytest
import torch
from scripted import ScriptedScorer

from sartor import Memory, Translator
from sartor.engines.neural.adaptation import calibration


class Calibrated(ScriptedScorer):
    """Finds full steps too large on a memory about pumps."""

    def __init__(self):
        super().__init__()
        self.samples = []

    def calibrate(self, sample):
        self.samples.append(sample)
        return 0.25 if any("pump" in request.text for request, _ in sample) else 1.0


def memory_about(thing, folder):
    rows = (f"Check the {thing} on day {n}.\tAm Tag {n} prüfen.\n" for n in range(40))
    (folder / f"{thing}.tsv").write_text("".join(rows))
    return Memory(folder / f"{thing}.tsv", source="en", target="de")


def test_each_memory_has_its_own_step_which_is_found_once(tmp_path):
    engine, scales = Calibrated(), []
    for thing in "pump", "valve", "pump":
        Translator(memory_about(thing, tmp_path), model=engine).translate(f"Check the {thing}.")
        scales.append(engine.requests[-1].calibration)
    assert scales == [0.25, 1.0, 0.25]
    assert [len(sample) for sample in engine.samples] == [16, 16]


def test_it_is_done_again_as_a_memory_grows():
    engine = Calibrated()
    translator = Translator(source="en", target="de", model=engine)
    for n in range(1, 20):
        translator.memory.add(f"Open valve number {n} now.", f"Ventil {n} öffnen.")
        translator.translate("Open that valve now.")
    assert len(engine.samples) == 3


@pytest.mark.parametrize(
    ("excess", "expected"),
    [([0.3] * 16, True), ([9.0] + [0.0] * 15, False), ([0.01] * 16, False), ([torch.nan], True)],
)
def test_only_a_clear_loss_counts(excess, expected):
    others = torch.full([len(excess)], 0.5)
    assert calibration._is_worse(others + torch.tensor(excess), others) == expected
