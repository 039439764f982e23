"""`wiping.py SET BACKEND OPERATION`: one use of the package by a caller who wipes their buffers.

`checks/src/bin/scan` gives it its files, and searches what it leaves.
"""

import os
import signal
import sys

import goppa

name, backend, operation = sys.argv[1:]
parameter_set = goppa.ParameterSet(name)
buffers = []


def load(path, length):
    # Unbuffered, so that the kernel makes the only copy.
    buffers.append(bytearray(length))
    with open(path, "rb", buffering=0) as file:
        assert file.readinto(buffers[-1]) == length
    return buffers[-1]


def secret_key():
    key = load("secret", parameter_set.secret_key_len)
    return goppa.SecretKey.from_bytes(name, key).with_backend(backend)


def public_key():
    key = load("public", parameter_set.public_key_len)
    return goppa.PublicKey.from_bytes(name, key).with_backend(backend)


def ciphertext():
    return load("ciphertexts", parameter_set.ciphertext_len)


def refused(call, *arguments):
    try:
        call(*arguments)
    except ValueError:
        return []
    raise AssertionError("the call did not fail")


def errors():
    damaged = load("secret", parameter_set.secret_key_len)
    damaged[40:296] = bytes(256)
    return [
        *refused(secret_key().prepare().decapsulate_batch, [ciphertext(), b""]),
        *refused(goppa.SecretKey.from_bytes, name, memoryview(damaged)[1:]),
        *refused(goppa.SecretKey.decode, memoryview(secret_key().encode())[:-50]),
        *refused(goppa.SecretKey.from_bytes, name, damaged),
    ]


def encoded():
    return goppa.SecretKey.decode(secret_key().encode(), name)


def seeded():
    seed = load("entropy", parameter_set.seed_len)
    return parameter_set.generate_from_seed(seed, backend=backend)


def short_seed():
    return refused(parameter_set.generate_from_seed, load("entropy", parameter_set.seed_len - 1))


def compare():
    shared = secret_key().decapsulate(ciphertext())
    assert shared != memoryview(shared)[::-1]
    assert shared == memoryview(shared)
    return [shared]


def age(steps):
    kem = "frodokem" if "Frodo" in name else "mceliece"
    line = goppa.age.Identity.generate(kem=kem).encode()
    with open("key.file", "wb", buffering=0) as file:
        file.write(line)
    identity = goppa.age.Identity.decode(line)
    recipient = identity.recipient()
    with open("new.pub", "wb") as file:
        file.write(recipient.encode())
    if steps > 0:
        # Python's own file objects copy the plaintext, so that is not a secret here.
        goppa.age.encrypt_file([recipient], "public", "file.age")
    if steps > 1:
        goppa.age.decrypt_file([identity], "file.age", "plain")


operations = {
    "generate": lambda: parameter_set.generate(backend=backend),
    "seeded": seeded,
    "rebuild": lambda: secret_key().public_key(),
    "encapsulate": lambda: [public_key().encapsulate()[1]],
    "batch": lambda: [shared for _, shared in public_key().encapsulate_batch(2)],
    "decapsulate": lambda: [secret_key().decapsulate(ciphertext())],
    "prepared": lambda: secret_key().prepare().decapsulate_batch([ciphertext()]),
    "errors": errors,
    "files": encoded,
    "short-seed": short_seed,
    "compare": compare,
    "age-identity": lambda: age(0),
    "age-encrypt": lambda: age(1),
    "age-decrypt": lambda: age(2),
    "planted": lambda: bytes(secret_key()),
}


def play():
    results = operations[operation]()
    with open("outputs", "wb", buffering=0) as file:
        for shared in results if isinstance(results, list) else []:
            file.write(shared)


play()
for buffer in buffers:
    buffer[:] = bytes(len(buffer))
os.kill(os.getpid(), signal.SIGUSR1)
