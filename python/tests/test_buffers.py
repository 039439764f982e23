"""Buffers in and out, and what keeps secrets from showing."""

import array
import ctypes
import mmap
import pickle

import pytest

import goppa


def mapped(data):
    mapping = mmap.mmap(-1, len(data))
    mapping.write(data)
    return mapping


def strided(data):
    spread = bytearray(2 * len(data))
    spread[::2] = data
    return memoryview(spread)[::2]


KINDS = {
    "bytes": bytes,
    "bytearray": bytearray,
    "unaligned view": lambda data: memoryview(b"\0" + data)[1:],
    "strided view": strided,
    "reversed view": lambda data: memoryview(data[::-1])[::-1],
    "matrix": lambda data: memoryview(data).cast("B", (2, len(data) // 2)),
    "words": lambda data: array.array("H", data),
    "ctypes": lambda data: (ctypes.c_char * len(data)).from_buffer_copy(data),
    "mmap": mapped,
}


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_any_buffer_is_input(scene, kind):
    for key in scene.public, scene.secret:
        assert type(key).from_bytes(scene.set, kind(bytes(key))) == key
        assert type(key).decode(kind(bytes(key)), scene.set) == key
    assert scene.set.generate_from_seed(kind(scene.seed)) == (scene.public, scene.secret)
    ciphertext = kind(scene.ciphertext)
    assert scene.secret.decapsulate(ciphertext) == scene.shared
    assert scene.prepared.decapsulate(ciphertext) == scene.shared
    assert scene.prepared.decapsulate_batch([ciphertext]) == [scene.shared]
    assert scene.shared == kind(bytes(scene.shared))


def test_a_key_keeps_its_own_copy_and_lets_the_buffer_go(scene):
    for key in scene.public, scene.secret:
        source = bytearray(key)
        copy = type(key).from_bytes(scene.set, source)
        source[:] = bytes(len(source))
        # Resizing fails while a view is held.
        source.clear()
        assert copy == key


def test_a_refused_buffer_is_let_go(scene):
    source = bytearray(5)
    with pytest.raises(goppa.LengthError):
        goppa.PublicKey.from_bytes(scene.set, source)
    source.clear()


def test_a_view_is_read_only_and_keeps_its_owner_alive(scene):
    view = memoryview(scene.secret.decapsulate(scene.ciphertext))
    assert view == bytes(scene.shared)
    for owner in view, scene.public, scene.secret:
        with pytest.raises(TypeError, match="read-only"):
            memoryview(owner)[0] = 0


def test_secrets_compare_by_content(scene):
    raw = bytes(scene.shared)
    assert scene.shared == raw and raw == scene.shared
    for other in raw[:-1], raw[:-1] + bytes([raw[-1] ^ 1]), b"", raw.hex(), None:
        assert scene.shared != other
    assert scene.secret != scene.set.generate()[1]


def test_secrets_are_neither_printed_nor_pickled_nor_hashed(scene):
    expected = [
        (scene.secret, "SecretKey(mceliece460896f, <redacted>)"),
        (scene.prepared, "PreparedKey(mceliece460896f, <redacted>)"),
        (scene.shared, "SharedSecret(<redacted>)"),
        (scene.secret.encode(), "SecretBytes(<redacted>)"),
    ]
    for secret, text in expected:
        assert repr(secret) == str(secret) == f"{secret}" == text
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError, match="pickle"):
                pickle.dumps(secret, protocol)
    for secret in scene.secret, scene.shared:
        with pytest.raises(TypeError, match="unhashable"):
            hash(secret)
