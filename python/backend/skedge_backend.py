"""Builds with scikit-build-core, then has auditwheel put the native libraries in the wheel."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
)
from skedge_licences import add_licences

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    tools = ["auditwheel>=6.4", "patchelf", "wheel>=0.43"]
    return [*build.get_requires_for_build_wheel(config_settings), *tools]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder, build.build_wheel(folder, config_settings))
        repaired = Path(folder, "repaired")
        command = [sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", repaired, bare]
        subprocess.run(list(map(str, command)), check=True)
        (wheel,) = repaired.iterdir()
        add_licences(wheel, Path(wheel_directory))
        return wheel.name
