import json
from pathlib import Path

import pytest
from grammars import toy_pairs
from lxml import html

from sartor.cli.main import main
from sartor.engines.hiero import training
from sartor.engines.hiero.tuning.tuner import Tuner
from sartor.research.ablation import AblationStudy

COMMAND = "grammar ablate -m memory.tsv --test test.tsv --from en --to de --runs 2 -o study".split()


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "MIN_TUNING_PAIRS", 5)
    pairs = toy_pairs()
    test = [
        (s, t) for s, t in pairs if "red pipe" in s or "old wheel" in s or "check the valve" in s
    ]
    for name, part in (("memory", [p for p in pairs if p not in test]), ("test", test)):
        Path(f"{name}.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in part), encoding="utf-8")


def test_the_study_gives_every_table_as_json_and_as_a_page():
    assert main(COMMAND) == 0
    tables = json.loads(Path("study/results.json").read_text())["tables"]
    assert [len(rows) for rows in tables.values()] == [6, 7, 6]
    rows = {row["name"]: row for rows in tables.values() for row in rows}
    assert rows["ALL"]["bleu"] == pytest.approx(100)
    assert rows["CR"]["share"] < rows["+TDR"]["share"] < rows["ALL"]["share"] == 1
    assert len(rows["no (a)"]["runs"]) == 2
    report = html.parse("study/report.html")
    assert len(report.xpath("//tbody/tr")) == 19
    assert len(report.xpath("//circle")) == 17 + 3
    assert not report.xpath("//@src | //@href | //script")


def test_it_resumes_where_it_stopped_unless_the_data_changed(monkeypatch):
    tune, calls, command = Tuner.tune, [], [*COMMAND, "--only", "configurations"]

    def tune_or_stop(*arguments):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return tune(*arguments)

    monkeypatch.setattr(Tuner, "tune", tune_or_stop)
    assert main(command) == 130
    assert (main(command), len(calls)) == (0, 3 + 4)
    with monkeypatch.context() as patch:
        patch.setattr(AblationStudy, "_dev", None)
        assert main(command) == 0
    with Path("memory.tsv").open("a", encoding="utf-8") as stream:
        stream.write("Yes\tJa\n")
    assert (main(command), len(calls)) == (0, 7 + 6)
