import json
from pathlib import Path

import pytest
from grammars import toy_pairs
from lxml import html

from sartor.cli.main import main
from sartor.research.study import Study

OPTIONS = "test.tsv -m memory.tsv --from en --to de --model model".split()


@pytest.fixture(scope="module", autouse=True)
def corpus(tmp_path_factory):
    test = [pair for pair in toy_pairs() if "red pipe" in pair[0]][::3]
    test.append(("Is a <script>wheel\x01 round enough for this?", "Ist ein <script>Rad rund?"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("reports"))
        for name, part in (("memory", toy_pairs(without="red pipe")), ("test", test)):
            Path(f"{name}.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in part), "utf-8")
        train = "train --kind rnnsearch -m memory.tsv --from en --to de -o model --epochs 3"
        assert main(train.split()) == 0
        yield


def test_the_report_shows_sentences_as_text_and_needs_no_other_file(capsys):
    assert main(["evaluate", *OPTIONS, "--report", "report.html", "--json"]) == 0
    assert "cases" not in json.loads(capsys.readouterr().out)
    report = html.parse("report.html")
    assert report.xpath("//h2[.='Improved most']/following::table[1]//mark")
    assert len(report.xpath("//svg//circle")) == 3 + 3 * len(report.xpath("//tbody/tr[td[4]]")[:-2])
    assert not report.xpath("//@src | //@href | //script")
    assert main(["evaluate", *OPTIONS, "--report", "test.tsv"]) == 1


def test_the_study_draws_four_figures_and_two_tables_and_resumes(monkeypatch):
    command = ["study", *OPTIONS, "-o", "study", "-n", "1", "--counts", "1,4"]
    assert main(command) == 0
    first = Path("study/results.json").read_text()
    results, report = json.loads(first), html.parse("study/report.html")
    assert (len(report.xpath("//svg")), len(report.xpath("//table"))) == (4, 2)
    assert list(results["counts"]["encoder"]) == ["1", "4"]
    assert max(results["sentences"].values()) == 1
    monkeypatch.setattr(Study, "_progress", property(None, lambda *_: None), raising=False)
    assert main(command) == 0
    assert Path("study/results.json").read_text() == first
