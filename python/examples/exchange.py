"""A server publishes a key as PEM, and a client sends it a secret.

python exchange.py mceliece348864f
"""

import sys

import goppa


def exchange(parameter_set: goppa.ParameterSet) -> None:
    public, secret = parameter_set.generate()
    published = public.encode("pem")
    print(f"server: published {len(published)} bytes of PEM")

    ciphertext, sent = goppa.PublicKey.decode(published).encapsulate()
    print(f"client: sent a ciphertext of {len(ciphertext)} bytes")

    if secret.decapsulate(ciphertext) != sent:
        sys.exit("the secrets differ")
    print("both sides hold the same secret")


if __name__ == "__main__":
    try:
        exchange(goppa.ParameterSet(sys.argv[1] if sys.argv[1:] else "mceliece6688128f"))
    except goppa.Error as error:
        sys.exit(f"error: {error}")
