"""The package `mceliece` on the stand-in, against the `goppa` command, for every set.

Its arguments are that command and the stand-in's library. It works in the current folder.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import mceliece

GOPPA, LIBRARY = sys.argv[1:]
PUBLIC, SECRET, CIPHERTEXT, SHARED = map(Path, ["public", "secret", "ciphertext", "shared"])


def goppa(name: str, verb: str, files: list[Path], *options: str) -> None:
    flags = [f"--{file}={file}" for file in files]
    subprocess.run([GOPPA, verb, "--force", f"--set={name}", *flags, *options], check=True)


def exchange(name: str, kem: Any) -> None:
    """Under the keys in the files, each side encapsulates for the other."""
    ciphertext, shared = kem.enc(PUBLIC.read_bytes())
    CIPHERTEXT.write_bytes(ciphertext)
    goppa(name, "decap", [SECRET, CIPHERTEXT, SHARED])
    assert SHARED.read_bytes() == shared, name

    goppa(name, "encap", [PUBLIC, CIPHERTEXT, SHARED])
    assert kem.dec(CIPHERTEXT.read_bytes(), SECRET.read_bytes()) == SHARED.read_bytes(), name


def main() -> None:
    assert LIBRARY in Path("/proc/self/maps").read_text(), "another libmceliece was loaded"
    kems = {name: kem for name, kem in vars(mceliece).items() if name.startswith("mceliece")}
    assert len(kems) == 20
    for name, kem in kems.items():
        public, secret = kem.keypair()
        PUBLIC.write_bytes(public)
        SECRET.write_bytes(secret)
        exchange(name, kem)

        goppa(name, "keygen", [PUBLIC, SECRET], "--format=raw")
        assert PUBLIC.read_bytes() != public, name
        exchange(name, kem)


main()
