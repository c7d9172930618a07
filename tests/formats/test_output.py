import gzip
import lzma
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sartor.formats.output import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
STALLS = """
import pathlib, sys
from sartor.formats.output import write_atomically
with write_atomically(pathlib.Path(sys.argv[1])) as stream:
    print(stream.write(b"secret"), stream.flush(), flush=True)
    input()
"""


def write(path, content=b"new", **options):
    with write_atomically(path, **options) as stream:
        stream.write(content)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(("name", "module"), [("a.po.gz", gzip), ("a.XZ", lzma)])
def test_the_name_says_how_it_is_packed(tmp_path, name, module):
    write(tmp_path / name)
    assert module.decompress((tmp_path / name).read_bytes()) == b"new"


@posix
def test_the_finished_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "old").touch()
    (tmp_path / "old").chmod(0o640)
    write(tmp_path / "new")
    write(tmp_path / "old")
    write(tmp_path / "private", is_private=True)
    found = [mode(tmp_path / name) for name in ("new", "old", "private")]
    assert found == [mode(tmp_path / "usual"), 0o640, 0o600]


@posix
def test_a_temporary_file_is_private_and_is_cleared_once_its_process_is_dead(tmp_path):
    path = tmp_path / "out[1].txt"
    command = [sys.executable, "-c", STALLS, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        (temporary,) = tmp_path.iterdir()
        write(path)
        assert (mode(temporary), temporary.read_bytes()) == (0o600, b"secret")
        process.kill()
    write(path)
    assert list(tmp_path.iterdir()) == [path]


@posix
def test_writers_of_one_file_leave_each_other_alone(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: write(tmp_path / "out", b"%d" % (n % 10) * 99), range(200)))
    (path,) = tmp_path.iterdir()
    assert len(set(path.read_bytes())) == 1
