import os
import shutil
import subprocess
from pathlib import Path

import pytest

import skedge

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def command():
    """Runs the `skedge` of the build or the wheel that the package came from."""
    package = Path(skedge.__file__).parent
    program = shutil.which("skedge", path=f"{package / 'bin'}:{package.parents[1]}")

    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def trained():
    """A small network, trained for a moment."""
    return skedge.train("cloud", "dqn", overrides={"workload.tasks": 1500}, threads=1)
