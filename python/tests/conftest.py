from pathlib import Path
from types import SimpleNamespace

import pytest

import goppa


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def vectors(repository):
    return repository / "crates/goppa/tests/vectors"


@pytest.fixture(scope="session")
def scene():
    """One key exchange, for a set that has every key format."""
    parameter_set = goppa.ParameterSet("mceliece460896f")
    seed = bytes(range(parameter_set.seed_len))
    public, secret = parameter_set.generate_from_seed(seed)
    ciphertext, shared = public.encapsulate()
    return SimpleNamespace(
        set=parameter_set,
        seed=seed,
        public=public,
        secret=secret,
        prepared=secret.prepare(),
        ciphertext=ciphertext,
        shared=shared,
    )


@pytest.fixture(scope="session")
def bob():
    identity = goppa.age.Identity.generate()
    return SimpleNamespace(identity=identity, recipient=identity.recipient())


@pytest.fixture(scope="session")
def carol():
    identity = goppa.age.Identity.generate(kem="mceliece")
    return SimpleNamespace(identity=identity, recipient=identity.recipient())
