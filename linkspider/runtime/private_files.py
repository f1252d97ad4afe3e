"""Keeps files and folders from the machine's other users."""

import contextlib
import stat
from pathlib import Path


def make_folder(folder: Path) -> None:
    """Make a folder for its owner alone. One that exists keeps the mode that it was given."""
    folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)


def restrict(path: Path) -> None:
    """Take away every right but the owner's, if the file exists."""
    with contextlib.suppress(FileNotFoundError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & ~stat.S_IRWXU:
            path.chmod(mode & stat.S_IRWXU)
