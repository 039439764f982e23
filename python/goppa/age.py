"""File encryption in the age format, to a hybrid of ML-KEM, X25519 and one of our two KEMs.

The stanzas are our own unaudited construction, and age's built-in post-quantum keys are enough for
most people.

>>> identity = Identity.generate()
>>> decrypt([identity], encrypt([identity.recipient()], b"hello"))
b'hello'
"""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._files import File, opened
from ._native import Identity, Recipient, decrypt_stream, encrypt_stream

if TYPE_CHECKING:
    from typing_extensions import Buffer

__all__ = ["Identity", "Recipient", "decrypt", "decrypt_file", "encrypt", "encrypt_file"]


def encrypt(recipients: Iterable[Recipient], data: Buffer, *, armor: bool = False) -> bytes:
    """Returns `data` as an age file for `recipients`, of either KEM. With `armor` it is ASCII."""
    target = io.BytesIO()
    encrypt_file(recipients, _as_file(data), target, armor=armor)
    return target.getvalue()


def decrypt(identities: Iterable[Identity], data: Buffer | str) -> bytes:
    """Returns the content of an age file. Armour may also be a `str`."""
    target = io.BytesIO()
    decrypt_file(identities, _as_file(data.encode() if isinstance(data, str) else data), target)
    return target.getvalue()


def encrypt_file(
    recipients: Iterable[Recipient],
    source: File,
    target: File,
    *,
    armor: bool = False,
    force: bool = False,
) -> None:
    """Encrypts between paths or binary file objects, in constant memory.

    A path appears whole or not at all, and an existing one is replaced only with `force`.
    """
    with opened(source, target, secret=False, force=force) as (reader, writer):
        encrypt_stream(list(recipients), reader, writer, armor)


def decrypt_file(
    identities: Iterable[Identity], source: File, target: File, *, force: bool = False
) -> None:
    """Decrypts between paths or binary file objects, in constant memory.

    A path appears whole or not at all, with mode 0600, and an existing one is replaced only with
    `force`. After an exception, discard what a file object was given.
    """
    with opened(source, target, secret=True, force=force) as (reader, writer):
        decrypt_stream(list(identities), reader, writer)


def _as_file(data: Buffer) -> io.BytesIO:
    # BytesIO shares the memory of bytes, but takes None for no data and refuses strided buffers.
    return io.BytesIO(data if isinstance(data, bytes) else memoryview(data).tobytes())
