"""Builds this system's packages into dist/. It needs only Python, and installs its own tools."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from project import BUILD, DIST, FROZEN, HERE, ICONS, ROOT, SYSTEM, install_system_packages, run

VENV = BUILD / "venv"
PYTHON = VENV / ("Scripts/python.exe" if SYSTEM == "windows" else "bin/python")
PIP = (PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check")


def make_environment() -> None:
    # Debian keeps Python's shared library, which the frozen program runs on, in a package of its own.
    library = f"libpython3.{sys.version_info.minor}" if sys.base_prefix == "/usr" else ""
    install_system_packages("installer", library)
    if find_spec("ensurepip") is None:
        install_system_packages("venv")
    run(sys.executable, "-m", "venv", VENV)


def install_wheel() -> None:
    """Build from a copy, as setuptools would carry deleted files over from an earlier build."""
    source = BUILD / "source"
    shutil.rmtree(source, ignore_errors=True)
    for folder in ("tcml_gui", "resources", "datasets"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", source / "wheel", source)
    (wheel,) = (source / "wheel").iterdir()
    run(*PIP, "install", "--no-deps", "--force-reinstall", wheel)
    run(*PIP, "install", "-c", ROOT / "constraints.txt", "-r", HERE / "requirements.txt", wheel)


def freeze() -> None:
    shutil.rmtree(FROZEN, ignore_errors=True)
    places = ("--distpath", FROZEN, "--workpath", BUILD / "work")
    run(PYTHON, "-m", "PyInstaller", "--clean", "--log-level", "WARN", *places, HERE / "tcml.spec")


def main() -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    DIST.mkdir(exist_ok=True)
    os.chdir(BUILD)  # in the checkout, its tcml_gui would hide the installed one
    os.environ.pop("PYTHONPATH", None)
    os.umask(0o022)  # every user must be able to read what is installed
    print("Installing the tools and the wheel", flush=True)
    make_environment()
    install_wheel()
    print("Freezing", flush=True)
    run(PYTHON, HERE / "icons.py", ROOT / "resources" / "icons" / "tcml.svg", ICONS)
    freeze()
    print("Packing", flush=True)
    packages: list[Path] = import_module(f"pack_{SYSTEM}").pack()
    for package in packages:
        print(f"{package.relative_to(ROOT)}: {package.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build stopped, as this failed: {' '.join(map(str, error.cmd))}")
