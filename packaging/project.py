"""What all steps of the build share: places, the version, and running a tool."""

import platform
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build" / "installer"
DIST = ROOT / "dist"
ICONS = BUILD / "icons"
FROZEN = BUILD / "frozen"
LICENCES = BUILD / "LICENCES.txt"

VERSION: str = runpy.run_path(str(ROOT / "tcml_gui" / "__init__.py"))["__version__"]
PROJECT: dict[str, Any] = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
STEM = f"tcml-{VERSION}-{SYSTEM}-{platform.machine().lower()}"


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def install_system_packages(*words: str) -> None:
    if SYSTEM == "linux":
        run("sh", ROOT / "tools" / "system-packages.sh", *words)
