import pytest

from sartor import Memory
from sartor.memory.following import FileFollower


@pytest.fixture(params=[["."], ["a.en", "a.de"], ["a.de", "a.en"]], ids=" ".join)
def paths(request, tmp_path):
    (tmp_path / "a.en").write_text("Open the door\nShut the gate\n")
    (tmp_path / "a.de").write_text("Tür auf\nTor zu\n", "utf-8")
    return [tmp_path / name for name in request.param]


def catch_up(follower):
    for _ in range(2):
        for change in follower.changes():
            change()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.de", "Tür auf\nGatter zu\n", ("Shut the gate", "Gatter zu")),
        ("a.en", "Open the door\nClose the gate\n", ("Close the gate", "Tor zu")),
    ],
)
def test_an_edit_of_either_aligned_file_is_taken(tmp_path, paths, name, text, expected):
    follower = FileFollower(memory := Memory(*paths, source="en", target="de"))
    catch_up(follower)
    (tmp_path / name).write_text(text, "utf-8")
    catch_up(follower)
    assert [(each.source, each.target) for each in memory.concordance("gate")] == [expected]


@pytest.mark.parametrize("name", ["a.en", "a.de"])
def test_the_pairs_go_with_either_aligned_file(tmp_path, paths, name):
    follower = FileFollower(memory := Memory(*paths, source="en", target="de"))
    catch_up(follower)
    (tmp_path / name).unlink()
    catch_up(follower)
    assert len(memory) == 0


@pytest.mark.parametrize("name", ["a.en", "a.de"])
def test_the_cache_goes_with_the_words_of_either_aligned_file(tmp_path, paths, name):
    derived = Memory(*paths, source="en", target="de").cache_folder / "grammar"
    derived.touch()
    (tmp_path / name).write_text("Auto\nBus\n")
    Memory(*paths, source="en", target="de")
    assert not derived.exists()
