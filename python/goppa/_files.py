"""Opening a source and a target, so that a target path appears whole or not at all."""

import errno
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

Binary: TypeAlias = IO[bytes] | io.RawIOBase | io.BufferedIOBase
File: TypeAlias = str | os.PathLike[str] | Binary


@contextmanager
def opened(
    source: File, target: File, *, mode: int, force: bool
) -> Iterator[tuple[Binary, Binary]]:
    for file in source, target:
        is_stream = hasattr(file, "read") or hasattr(file, "write")
        if isinstance(file, io.TextIOBase) or not (
            is_stream or isinstance(file, str | os.PathLike)
        ):
            raise TypeError(f"a path or a binary file is needed, not {type(file).__name__}")
    regular_source = _identity(source)
    if source is target or (regular_source and regular_source == _identity(target)):
        raise shutil.SameFileError("the source and the target are the same file")
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open(source, "rb"))
        if isinstance(target, str | os.PathLike):
            target = stack.enter_context(_created(Path(target), mode, force))
        yield source, target


def _identity(file: File) -> tuple[int, int] | None:
    """What tells one regular file from another, whatever its name."""
    with suppress(OSError, AttributeError):
        place = file if isinstance(file, str | os.PathLike) else file.fileno()
        if os.path.isfile(place):
            status = os.stat(place)
            return status.st_dev, status.st_ino
    return None


@contextmanager
def _created(path: Path, mode: int, force: bool) -> Iterator[Binary]:
    # Devices and pipes are written in place.
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return

    def refuse_existing() -> None:
        if not force and os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, "use force=True to replace", str(path))

    refuse_existing()
    path = path.resolve()
    temporary = path.with_name(f".goppa-{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not force:
            # A link cannot replace a file that appeared meanwhile. FAT has none, and falls through.
            with suppress(OSError):
                os.link(temporary, path)
                return
        refuse_existing()
        temporary.replace(path)
    except OSError as error:
        # The caller knows nothing of the temporary name.
        if error.filename == str(temporary):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        temporary.unlink(missing_ok=True)
