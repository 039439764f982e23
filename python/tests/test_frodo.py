"""FrodoKEM through the same calls, held to the published record 0."""

import hashlib
import itertools
import json

import pytest

import goppa


@pytest.fixture(scope="module")
def known(vectors):
    return json.loads((vectors / "frodo.json").read_text())["sets"]


def record_0_keys(vectors, name, backend=None):
    parameter_set = goppa.ParameterSet(name)
    seed = (vectors / "frodo-record0/seed.bin").read_bytes()[: parameter_set.seed_len]
    return parameter_set.generate_from_seed(seed, backend=backend)


@pytest.mark.parametrize("backend", goppa.backends())
def test_known_keys(vectors, known, backend):
    assert set(known) == {each.name for each in goppa.ParameterSet.all() if "Frodo" in each.name}
    for name, answers in known.items():
        public, secret = record_0_keys(vectors, name, backend)
        assert public.backend == backend
        assert hashlib.sha256(public).hexdigest() == answers["cases"][0]["pk_sha256"]
        assert hashlib.sha256(secret).hexdigest() == answers["cases"][0]["sk_sha256"]


@pytest.mark.parametrize("backend", goppa.backends())
def test_known_secrets(vectors, known, backend):
    _, secret = record_0_keys(vectors, "FrodoKEM-640-AES", backend)
    intact = (vectors / "frodo-record0/ciphertext.bin").read_bytes()
    ciphertexts = [intact, bytes([intact[0] ^ 1]) + intact[1:]]
    answers = known["FrodoKEM-640-AES"]
    expected = list(map(bytes.fromhex, [answers["cases"][0]["ss"], answers["count0_ss_reject"]]))
    assert list(map(secret.decapsulate, ciphertexts)) == expected
    assert secret.prepare().decapsulate_batch(ciphertexts) == expected


def test_keys_name_their_set_by_default(vectors):
    public, secret = record_0_keys(vectors, "eFrodoKEM-976-SHAKE")
    assert not secret.lacks_seed
    for key in public, secret:
        assert type(key).decode(key.encode()) == key
        assert key.encode("raw") == bytes(key)
        with pytest.raises(goppa.KeyFileError, match="eFrodoKEM-976-SHAKE"):
            type(key).decode(key.encode("raw"))


def test_a_raw_secret_key_under_the_wrong_name_is_told_its_own(vectors):
    _, secret = record_0_keys(vectors, "FrodoKEM-976-AES")
    with pytest.raises(goppa.InvalidSecretKeyError, match="is for FrodoKEM-976-AES"):
        goppa.SecretKey.from_bytes("FrodoKEM-976-SHAKE", secret)


def test_an_unsalted_batch_of_256_is_refused(vectors):
    public, _ = record_0_keys(vectors, "eFrodoKEM-640-AES")
    with pytest.raises(goppa.LengthError, match="use FrodoKEM-640-AES"):
        public.encapsulate_batch(256)


def test_a_batch_too_large_for_memory_is_refused(vectors):
    public, secret = record_0_keys(vectors, "FrodoKEM-1344-AES")
    with pytest.raises(goppa.LengthError, match="256 MiB"):
        public.encapsulate_batch(1 << 20)
    with pytest.raises(goppa.LengthError, match="256 MiB"):
        secret.prepare().decapsulate_batch(itertools.repeat(bytes(public.set.ciphertext_len)))


def test_a_certificate_and_an_encrypted_key_of_bouncy_castle(vectors):
    folder = vectors / "bouncycastle-1.86-FrodoKEM-976-AES"
    file = (folder / "secret-encrypted.pem").read_text()
    secret = goppa.SecretKey.decode(file, passphrase="example")
    assert goppa.PublicKey.decode((folder / "cert.der").read_bytes()) == secret.public_key()
    for passphrase, phrase in (None, "is encrypted"), (b"other", "wrong passphrase"):
        with pytest.raises(goppa.KeyFileError, match=phrase):
            goppa.SecretKey.decode(file, passphrase=passphrase)

    again = secret.encode(passphrase="s\u00e9same")
    assert bytes(again).startswith(b"-----BEGIN ENCRYPTED PRIVATE KEY-----")
    assert goppa.SecretKey.decode(again, passphrase=bytearray(b"s\xc3\xa9same")) == secret
    with pytest.raises(goppa.UnsupportedError, match="not raw"):
        secret.encode("raw", passphrase="words")


def test_a_prepared_public_key_is_the_same_key(vectors):
    public, secret = record_0_keys(vectors, "FrodoKEM-640-AES")
    prepared = public.prepare()
    assert prepared == public
    for ciphertext, shared in [prepared.encapsulate(), *prepared.encapsulate_batch(3)]:
        assert secret.decapsulate(ciphertext) == shared
