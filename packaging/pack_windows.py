"""The per-user installer and the portable zip."""

import os
import shutil
from pathlib import Path

from project import DIST, FROZEN, HERE, ICONS, LICENCES, STEM, VERSION, run


def _makensis() -> str:
    if found := shutil.which("makensis"):
        return found
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    if not usual.exists():
        if shutil.which("choco"):
            run("choco", "install", "nsis", "--yes", "--no-progress")
        else:
            run("winget", "install", "--exact", "--id", "NSIS.NSIS")
    return str(usual)


def compile_installer(bundle: Path, icon: Path, installer: Path) -> None:
    values = {"VERSION": VERSION, "BUNDLE": bundle, "ICON": icon, "OUTPUT": installer}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run(_makensis(), "-V2", "-WX", *defines, HERE / "windows" / "tcml.nsi")


def pack() -> list[Path]:
    bundle = FROZEN / "tcml"
    # A double click starts tcml.exe, which has no console; a terminal takes `tcml` to mean tcml.com.
    (bundle / "tcml-console.exe").replace(bundle / "tcml.com")
    shutil.copy(LICENCES, bundle)
    installer = DIST / f"{STEM}-setup.exe"
    compile_installer(bundle, ICONS / "tcml.ico", installer)
    return [installer, Path(shutil.make_archive(str(DIST / STEM), "zip", FROZEN, bundle.name))]
