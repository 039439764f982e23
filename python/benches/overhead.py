"""Times calls from Python beside the same calls from Rust, for `cargo xtask measure python`.

The sides take short turns in alternating order, and each figure is a median over pairs of turns.
"""

import json
import statistics
import time
from collections.abc import Callable

import goppa
from goppa._native import seconds_in_rust  # type: ignore[attr-defined]  # Only in this build.

SETS = ["mceliece348864f", "mceliece6688128f"]
PAIRS = 2000
CALLS_A_TURN = 16
BATCH = 64


def seconds_in_python(calls: int, method: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        method(*arguments)
    return time.perf_counter() - start


def race(key: object, method: str, *arguments: object) -> dict[str, float]:
    """Microseconds a call, or an item of a batch."""
    calls, items = (1, BATCH) if method.endswith("_batch") else (CALLS_A_TURN, CALLS_A_TURN)
    sides: dict[str, Callable[[], float]] = {
        "python": lambda: seconds_in_python(calls, getattr(key, method), *arguments),
        "rust": lambda: seconds_in_rust(calls, key, *arguments),
    }
    pairs = [
        {side: sides[side]() * 1e6 / items for side in sorted(sides, reverse=index % 2 == 1)}
        for index in range(PAIRS)
    ]
    return {
        "rust_us": statistics.median(pair["rust"] for pair in pairs),
        "overhead_us": statistics.median(pair["python"] - pair["rust"] for pair in pairs),
        "ratio": statistics.median(pair["python"] / pair["rust"] for pair in pairs),
    }


def main() -> None:
    figures: dict[str, float] = {}
    for name in SETS:
        public, secret = goppa.ParameterSet(name).generate()
        prepared = secret.prepare()
        ciphertexts = [ciphertext for ciphertext, _ in public.encapsulate_batch(BATCH)]
        races = {
            "encap": race(public, "encapsulate"),
            "encap_batch": race(public, "encapsulate_batch", BATCH),
            "decap": race(secret, "decapsulate", ciphertexts[0]),
            "decap_prepared": race(prepared, "decapsulate", ciphertexts[0]),
            "decap_batch": race(prepared, "decapsulate_batch", ciphertexts),
        }
        for operation, units in races.items():
            figures |= {f"{name}.{operation}.{unit}": value for unit, value in units.items()}
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
