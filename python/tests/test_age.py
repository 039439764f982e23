"""Encrypting files with `goppa.age`."""

import doctest
import io
import os
import pickle
import shutil
import signal
from types import SimpleNamespace

import pytest

import goppa
from goppa import age

# Three chunks and a part.
PLAIN = bytes(range(250)) * 800


@pytest.fixture
def folder(tmp_path, monkeypatch, bob):
    """The current folder, with `plain` and its encryption in `file`."""
    (tmp_path / "plain").write_bytes(PLAIN)
    (tmp_path / "file").write_bytes(age.encrypt([bob.recipient], PLAIN))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_docstrings_example():
    results = doctest.testmod(age)
    assert results.attempted and not results.failed


def test_the_frozen_files_open(repository):
    vectors = repository / "crates/goppa-age/tests/vectors"
    identity = age.Identity.decode((vectors / "identity.txt").read_text())
    opened = [age.decrypt([identity], path.read_bytes()) for path in vectors.glob("*.age")]
    assert opened == [(vectors / "plaintext.txt").read_bytes()] * 3
    assert f"`{identity.recipient()}`" in (repository / "docs/age.md").read_text("utf-8")


@pytest.mark.parametrize("data", [b"", PLAIN, bytearray(b"ab"), memoryview(PLAIN)[::3]], ids=len)
@pytest.mark.parametrize("armor", [False, True])
def test_any_buffer_comes_back(bob, data, armor):
    file = age.encrypt([bob.recipient], data, armor=armor)
    assert file.startswith(b"-----BEGIN AGE" if armor else b"age-encryption.org/v1")
    assert age.decrypt([bob.identity], file.decode() if armor else file) == data


def test_several_recipients_and_identities(bob):
    carol, eve = age.Identity.generate(), age.Identity.generate()
    file = age.encrypt(iter([bob.recipient, carol.recipient()]), b"hi")
    both = age.Identity.decode_all(bytes(eve.encode()) + bytes(carol.encode()))
    assert age.decrypt([bob.identity], file) == age.decrypt(both, file) == b"hi"
    with pytest.raises(goppa.WrongIdentityError, match="no identity matches"):
        age.decrypt([eve], file)


def test_only_the_recipient_is_shown_or_pickled(bob):
    assert age.Recipient.decode(bob.recipient.encode()) == bob.recipient
    assert pickle.loads(pickle.dumps(bob.recipient)) == bob.recipient
    assert "redacted" in repr(bob.identity) and "redacted" in repr(bob.identity.encode())
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(bob.identity)


def test_bad_arguments_are_named(bob):
    with pytest.raises(goppa.LengthError, match="recipients"):
        age.encrypt([], b"")
    with pytest.raises(goppa.AgeFileError, match="not an age v1 file"):
        age.decrypt([bob.identity], b"hello")
    with pytest.raises(goppa.KeyFileError, match="not post-quantum"):
        age.Recipient.decode("age1qqqqqqqq")
    with pytest.raises(goppa.KeyFileError, match="not an identity"):
        age.Identity.decode(bob.recipient.encode())
    for data in "text", None, 5:
        with pytest.raises(TypeError):
            age.encrypt([bob.recipient], data)
    for source in io.StringIO(), b"content":
        with pytest.raises(TypeError, match="a path or a binary file"):
            age.encrypt_file([bob.recipient], source, io.BytesIO())


def test_paths_and_file_objects(bob, folder):
    age.encrypt_file([bob.recipient], "plain", folder / "again")
    with open("again", "rb") as source:
        age.decrypt_file([bob.identity], source, "back")
    assert (folder / "back").read_bytes() == PLAIN
    assert (folder / "back").stat().st_mode & 0o777 == 0o600
    assert contents(folder).keys() == {"plain", "file", "again", "back"}


def test_an_existing_file_is_replaced_only_with_force(bob, folder):
    (folder / "old").write_bytes(b"old")
    with pytest.raises(FileExistsError, match="force=True"):
        age.decrypt_file([bob.identity], "file", "old")
    assert (folder / "old").read_bytes() == b"old"
    age.decrypt_file([bob.identity], "file", "old", force=True)
    assert (folder / "old").read_bytes() == PLAIN


def test_a_failure_changes_no_file(bob, folder):
    (folder / "cut").write_bytes((folder / "file").read_bytes()[:-1])
    os.link("plain", "link")
    before = contents(folder)
    for target in "new", "plain":
        with pytest.raises(goppa.AgeFileError, match="cut short"):
            age.decrypt_file([bob.identity], "cut", target, force=True)
    for target in "plain", "link":
        with pytest.raises(shutil.SameFileError):
            age.encrypt_file([bob.recipient], "plain", target, force=True)
    with pytest.raises(FileNotFoundError, match="missing/new"):
        age.encrypt_file([bob.recipient], "plain", "missing/new")
    assert contents(folder) == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has this device")
def test_a_full_device(bob, folder):
    with pytest.raises(OSError, match="No space"):
        age.encrypt_file([bob.recipient], "plain", "/dev/full")


def test_an_interrupt_leaves_no_file(bob, folder):
    source = io.BytesIO((folder / "file").read_bytes())

    def read(size):
        if source.tell() > len(PLAIN) // 2:
            signal.default_int_handler(signal.SIGINT, None)
        return source.read(size)

    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        age.decrypt_file([bob.identity], SimpleNamespace(read=read), "new")
    assert contents(folder) == before
