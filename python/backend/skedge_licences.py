"""Adds to a wheel the licence texts of the libraries that auditwheel has put in it."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

DOCS = Path("/usr/share/doc")
COMMON = Path("/usr/share/common-licenses")


def _query(*arguments: str) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _copy_licence(library: str, folder: Path) -> str:
    """Gives the library's line of the index."""
    installed_name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library, count=1)
    # A cross-compiler's packages have files of the same names.
    pattern = f"*/lib/{sysconfig.get_config_var('MULTIARCH')}/*{installed_name}"
    owner = _query("--search", pattern).partition(": ")[0].partition(",")[0]
    package = owner.partition(":")[0]
    notice = DOCS / package / "copyright"
    if not package or not notice.is_file():
        print(f"warning: no licence text for {library}; do not publish this wheel", file=sys.stderr)
        return f"{library}: no licence text was found\n"
    shutil.copyfile(notice, folder / f"{package}.copyright")
    # Debian's notices only name the long licences.
    text = notice.read_text(errors="replace")
    for name in set(re.findall(r"(?:common-licenses/|License: )([\w.-]*\w)", text)):
        if (COMMON / name).is_file():
            shutil.copyfile(COMMON / name, folder / name)
    source = _query("--show", "--showformat=${source:Package} ${source:Version}", owner)
    return f"{library}: {package}.copyright; built from the source package {source}\n"


def add_licences(wheel: Path, destination: Path) -> None:
    """Writes the wheel, under the same name, to the folder `destination`."""
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as unpacked:
        subprocess.run([*tool, "unpack", "--dest", unpacked, str(wheel)], check=True)
        (metadata,) = Path(unpacked).glob("*/*.dist-info")
        folder = metadata / "licenses" / "bundled"
        folder.mkdir(parents=True)
        libraries = sorted(metadata.parent.glob("*.libs/*"))
        index = "".join(_copy_licence(library.name, folder) for library in libraries)
        (folder / "INDEX").write_text(index)
        packed = Path(unpacked, "packed")
        packed.mkdir()
        subprocess.run([*tool, "pack", "--dest-dir", str(packed), str(metadata.parent)], check=True)
        # The tool may put the name's tags in another order.
        (result,) = packed.iterdir()
        destination.mkdir(parents=True, exist_ok=True)
        shutil.move(result, destination / wheel.name)
