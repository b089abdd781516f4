"""Installing as users do, outside the checkout. These compile the project twice."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import skedge

pytestmark = pytest.mark.packaging


def shell(script, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        ["sh", "-ec", script],
        env={**inherited, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement):
    shell(
        '"$python" -m venv clean && clean/bin/pip install --no-compile "$requirement"',
        python=sys.executable,
        requirement=requirement,
    )
    ranked = shell("clean/bin/skedge compare cloud --format csv").splitlines()[1:]
    assert {"dqn", "random", "round-robin"} < {row.split(",")[0] for row in ranked}


def check_licences(archive):
    folder = zipfile.Path(archive, f"skedge-{skedge.__version__}.dist-info/licenses/bundled/")
    index = dict(line.split(": ", 1) for line in (folder / "INDEX").read_text().splitlines())
    assert set(index) == {file.name for file in zipfile.Path(archive, "skedge.libs/").iterdir()}
    for entry in index.values():
        assert b"copyright" in (folder / entry.partition(";")[0]).read_bytes().lower()
    assert b"GNU LESSER GENERAL PUBLIC LICENSE" in (folder / "LGPL-2.1").read_bytes()  # libcsv's


def test_a_wheel_built_from_the_source_archive_carries_all_that_it_needs(root):
    shell('"$python" -m build --outdir dist "$root"', python=sys.executable, root=root)
    (wheel,) = Path("dist").glob(f"skedge-{skedge.__version__}-cp311-abi3-*.whl")
    carried = " ".join(zipfile.ZipFile(wheel).namelist())
    for part in "libyaml", "libjansson", "libcsv", "libgomp", "py.typed", "_native.pyi":
        assert part in carried
    check_licences(zipfile.ZipFile(wheel))
    install(wheel.absolute())
    installed = shell("clean/bin/pip freeze").lower()
    assert not any(extra in installed for extra in ("pandas", "pettingzoo", "distributed"))
    assert shell("clean/bin/python -m skedge --version") == f"skedge {skedge.__version__}\n"
    shell('clean/bin/python "$root/examples/custom_rule.py"', root=root)
    # Here NumPy is the newest, which the tests' own PyTorch may not allow.
    shell(
        'clean/bin/pip install --no-compile pytest "$wheel[pettingzoo,pandas]"\n'
        'cd "$root/python/tests"\n'
        '"$OLDPWD/clean/bin/pytest" --basetemp "$OLDPWD/inner" '
        "test_dispatch.py test_vector.py test_parallel.py test_scenario.py",
        wheel=wheel.absolute(),
        root=root,
    )


def test_pip_installs_from_a_git_url(root):
    # A repository of the files as they are now, committed or not.
    shell(
        'git init -q copy; cd copy; git --work-tree "$root" add --all\n'
        "git -c user.name=test -c user.email= commit -qm copy",
        root=root,
    )
    install(f"git+file://{Path('copy').absolute()}")
