"""Encrypting files with `goppa.age`."""

import base64
import doctest
import hashlib
import io
import os
import pickle
import shutil
import signal
import subprocess
import sys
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


@pytest.mark.parametrize(("subfolder", "count"), [("", 3), ("frodo", 2)])
def test_the_frozen_files_open(repository, subfolder, count):
    vectors = repository / "crates/goppa-age/tests/vectors" / subfolder
    identity = age.Identity.decode((vectors / "identity.txt").read_text())
    opened = [age.decrypt([identity], path.read_bytes()) for path in vectors.glob("*.age")]
    assert opened == [(vectors / "plaintext.txt").read_bytes()] * count
    assert f"`{identity.recipient()}`" in (repository / "docs/age.md").read_text("utf-8")


@pytest.mark.parametrize("data", [b"", PLAIN, bytearray(b"ab"), memoryview(PLAIN)[::3]], ids=len)
@pytest.mark.parametrize("armor", [False, True])
def test_any_buffer_comes_back(bob, data, armor):
    file = age.encrypt([bob.recipient], data, armor=armor)
    assert file.startswith(b"-----BEGIN AGE" if armor else b"age-encryption.org/v1")
    assert age.decrypt([bob.identity], file.decode() if armor else file) == data


def test_several_recipients_and_identities(bob):
    carol, eve = age.Identity.generate(kem="mceliece"), age.Identity.generate(kem="frodokem")
    assert (bob.identity.kem, bob.recipient.kem) == ("frodokem", "frodokem")
    assert (carol.kem, carol.recipient().kem) == ("mceliece", "mceliece")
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
    with pytest.raises(goppa.LengthError, match="92 FrodoKEM"):
        age.encrypt([bob.recipient] * 93, b"")
    with pytest.raises(goppa.UnknownNameError, match="frodokem, mceliece"):
        age.Identity.generate(kem="kyber")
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


def version_1(recipient, x25519=None):
    """The recipient file that Goppa 0.1.0 wrote, perhaps with another X25519 key."""
    keys = base64.b64decode(b"".join(recipient.encode().splitlines()[1:-1]))[1:-32]
    text = base64.b64encode(keys[:-32] + (x25519 or keys[-32:])).decode()
    lines = "".join(text[start : start + 64] + "\n" for start in range(0, len(text), 64))
    return f"-----BEGIN GOPPA RECIPIENT V1-----\n{lines}-----END GOPPA RECIPIENT V1-----\n".encode()


def test_a_recipient_file_of_version_1_opens_and_is_written_as_version_2(repository):
    identity = (repository / "crates/goppa-age/tests/vectors/identity.txt").read_text()
    old = version_1(age.Identity.decode(identity).recipient())
    manual = (repository / "docs/age.md").read_text("utf-8")
    for version, file in enumerate([old, age.Recipient.decode(old).encode()], start=1):
        assert f"version {version} | `{hashlib.sha3_256(file).hexdigest()}`" in manual


def test_a_damaged_or_blank_recipient_is_refused(bob, carol):
    changed = bytearray(bob.recipient.encode())
    changed[10_000] = ord("B" if changed[10_000] == ord("A") else "A")
    with pytest.raises(goppa.KeyFileError, match="damaged recipient file: its fingerprint"):
        age.Recipient.decode(changed)
    with pytest.raises(goppa.KeyFileError, match="X25519 key is blank"):
        age.Recipient.decode(version_1(carol.recipient, x25519=bytes(32)))


def test_armour_opens_from_a_quoted_mail(bob):
    armor = age.encrypt([bob.recipient], b"hi", armor=True).decode()
    mail = "Alice wrote:\n> " + armor.replace("\n", "\n> ") + "\nThanks"
    assert age.decrypt([bob.identity], mail) == b"hi"


def test_what_the_format_forbids_is_named(bob):
    armor = age.encrypt([bob.recipient], b"hi", armor=True)
    version, rest = age.encrypt([bob.recipient], b"hi").split(b"\n", 1)
    for file, phrase in [
        (armor[:110] + b"\xff" + armor[110:], "line 2 of its armour"),
        (armor[: armor.index(b"-----END")], "no END line"),
        (version + b"\n-> x\n" + rest, "lacks the last line"),
        (version + b"\n-> x" + b" a" * 1_000_000 + b"\n\n" + rest, "128 arguments"),
    ]:
        with pytest.raises(goppa.AgeFileError, match=phrase):
            age.decrypt([bob.identity], file)


def test_the_work_on_one_file_is_bounded(carol):
    file = age.encrypt([carol.recipient] * 1023, b"hi")
    with pytest.raises(goppa.AgeFileError, match="none of the first 8 identities"):
        age.decrypt([age.Identity.generate(kem="mceliece")] * 256, file)


WITH_A_FAULTY_GENERATOR = """
import os, sys, goppa
os.environ["GENERATOR"] = sys.argv[1]
identity = goppa.age.Identity.decode(sys.stdin.read())
goppa.age.decrypt_file([identity], "file", sys.stdout.buffer)
try:
    goppa.age.encrypt([identity.recipient()], b"hi")
except goppa.RandomError as error:
    print(error, file=sys.stderr)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the mock is preloaded into glibc")
def test_a_faulty_generator_stops_encryption_alone(bob, folder, repository):
    source = repository / "kit/mock/generator.rs"
    build = ["rustc", "--edition=2024", "--crate-type=cdylib", source, "-o", "mock.so"]
    subprocess.run(build, check=True)
    # Python itself does not start without a generator, so the fault sets in after the imports.
    preload = {"LD_PRELOAD": str(folder / "mock.so"), "GENERATOR": "failed 1000"}
    for fault in "failed", "stuck":
        # The file key, the nonce, and one for each scheme.
        for good in range(4):
            result = subprocess.run(
                [sys.executable, "-c", WITH_A_FAULTY_GENERATOR, f"{fault} {good}"],
                input=bytes(bob.identity.encode()),
                env=os.environ | preload,
                capture_output=True,
                check=True,
            )
            assert result.stdout == PLAIN
            assert result.stderr.startswith(b"the random generator")
            assert fault.encode() in result.stderr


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
