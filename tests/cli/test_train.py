from sartor.cli.main import main


def test_an_option_of_another_kind_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main("train -m memory.tsv -o other --drop RR".split()) == 1
    assert "--drop is for --kind hiero" in capsys.readouterr().err
