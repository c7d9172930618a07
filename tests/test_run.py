import importlib.util
import io
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run.py on a Linux with no GPU, where the commands in `failing` fail and none is run."""
    spec = importlib.util.spec_from_file_location("run", Path(__file__).parents[1] / "run.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.VENV, module.commands, module.failing = tmp_path, [], []

    def record(command, **options):
        module.commands.append(line := " ".join(map(str, command)))
        return SimpleNamespace(returncode=any(part in line for part in module.failing))

    monkeypatch.setattr(subprocess, "run", record)
    module.venv = SimpleNamespace(create=lambda *arguments, **options: None)
    module.shutil = SimpleNamespace(which=lambda name: None)
    set_system(module, "linux", "x86_64", "2.36")
    return module


def set_system(run, system, machine, version):
    own = {"platform": system, "version": f"({machine})", "stderr": io.StringIO()}
    run.sys = SimpleNamespace(**vars(run.sys) | own)
    run.platform = SimpleNamespace(
        machine=lambda: machine,
        libc_ver=lambda: ("glibc" if version else "", version),
        mac_ver=lambda: (version,),
    )


@pytest.mark.parametrize(
    ("failing", "count", "has_notice"), [([], 2, False), (["+cpu"], 4, False), (["cpu"], 4, True)]
)
def test_with_no_gpu_a_cpu_build_is_sought_first(run, failing, count, has_notice):
    run.failing = failing
    run.set_up("")
    assert len(run.commands) == count
    assert "cpu" in run.commands[-2]
    assert ("No CPU build" in run.sys.stderr.getvalue()) == has_notice


@pytest.mark.parametrize(
    ("system", "driver"),
    [
        (("linux", "x86_64", "2.28"), "nvidia-smi"),
        (("darwin", "arm64", "14.0"), None),
        (("win32", "AMD64", ""), None),
    ],
)
def test_elsewhere_the_usual_build_is_right(run, system, driver):
    set_system(run, *system)
    run.shutil.which = lambda name: driver
    run.set_up("")
    assert len(run.commands) == 1


@pytest.mark.parametrize(
    ("system", "reason"),
    [
        (("darwin", "x86_64", "15.1"), "Intel Macs"),
        (("darwin", "arm64", "13.6"), "macOS 14"),
        (("linux", "x86_64", "2.17"), "glibc 2.28"),
        (("linux", "x86_64", ""), "glibc 2.28"),
        (("win32", "ARM64", ""), "x64 Python"),
    ],
)
def test_an_unsupported_system_is_explained_before_anything_is_installed(run, system, reason):
    set_system(run, *system)
    with pytest.raises(SystemExit, match=reason):
        run.set_up("")
    assert run.commands == []
