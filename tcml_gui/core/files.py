"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import tempfile
from pathlib import Path

from tcml_gui.engine.base import InputError


def write_bytes(path: Path, data: bytes) -> None:
    try:
        target = path.resolve()
        if target.is_file() and not os.access(target, os.W_OK):  # renaming over it would succeed
            raise InputError(f"Cannot write {path}: it is read-only.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".tcml-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            elif target.exists():  # a folder or a device, which must not be replaced
                raise InputError(f"Cannot write {path}: it is not a file.")
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    write_bytes(path, text.encode(encoding, "backslashreplace"))
