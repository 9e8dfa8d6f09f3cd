"""Keeps a window's work for the next start, and says so when it cannot."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, wait
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from tcml_gui.core.lessons.recovery import Recovery, Session
from tcml_gui.core.lessons.table_store import TableStore

_RETRIES = 3  # Windows cannot replace a file while another program, such as a virus scanner, reads it


def _claim_session(folder: Path) -> tuple[Recovery | None, QLockFile | None]:
    """Lock a session that no other window has: first one in which a crash left unsaved scenes."""
    kept = sorted([*folder.glob("session"), *folder.glob("session-[0-9]*/")])
    crashed = [path.name for path in kept if Recovery(path).has_unsaved_lesson]
    for name in chain(crashed, ["session"], (f"session-{number}" for number in count(2))):
        lock = QLockFile(str(folder / f"{name}.lock"))
        lock.setStaleLockTime(0)  # stale only once its process is gone
        if lock.tryLock(0):
            return Recovery(folder / name), lock
        if lock.error() != QLockFile.LockError.LockFailedError:  # nothing can be written here
            break
    return None, None


class Autosave(QObject):
    """Writes the session and the user's tables soon after each change."""

    status_changed = Signal(str)  # why the work is not being kept; empty if it is

    def __init__(
        self, parent: QObject, folder: Path | None, tables: TableStore, session: Callable[[], Session]
    ) -> None:
        super().__init__(parent)
        self._folder, self._tables, self._session = folder, tables, session
        self.recovery, self.lock = _claim_session(folder) if folder else (None, None)
        self._writes: list[Future[None]] = []
        self._failures = 0  # in a row
        self._delay = QTimer(self, singleShot=True, interval=700)
        self._delay.timeout.connect(self._start_writing)
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._report)

    def schedule(self) -> None:
        if self._folder is not None and not self._delay.isActive():
            self._delay.start()

    def _start_writing(self) -> None:
        self._writes = [self._tables.flush()]
        if self.recovery is not None:
            self._writes.append(self.recovery.keep(self._session()))
        self._poll.start()

    def _report(self) -> None:
        if not all(write.done() for write in self._writes):
            return
        self._poll.stop()
        errors = [error for write in self._writes if (error := write.exception())]
        if not errors and self.recovery is not None:
            self._failures = 0
            self.status_changed.emit("")
            return
        self._failures += 1
        if errors and self._failures <= _RETRIES:
            self.schedule()
        reason = str(errors[0]) if errors else f"Cannot write in {self._folder}."
        logging.getLogger("tcml").warning("The session was not kept: %s", reason)
        self.status_changed.emit(f"Your work cannot be recovered after a crash, so save it often. {reason}")

    def close(self) -> None:
        """Write a last time, and leave the session to the next window."""
        self._delay.stop()
        if self.recovery is not None and self.lock is not None:
            self._start_writing()
            wait(self._writes)
            self.recovery.close()
            self.lock.unlock()
        self._poll.stop()
        self._folder = self.recovery = None
