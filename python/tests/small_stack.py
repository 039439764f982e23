"""Makes every call on a thread with a 128 KiB stack. An overflow ends the process."""

import ctypes
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import goppa

STACK = 128 << 10
SETS = [
    "mceliece348864",
    "mceliece6960119pcf",
    "mceliece8192128f",
    "FrodoKEM-1344-AES",
    "eFrodoKEM-640-SHAKE",
]


def stack_size():
    libc = ctypes.CDLL(None)
    attributes, size = (ctypes.c_size_t * 32)(), ctypes.c_size_t()
    assert libc.pthread_getattr_np(ctypes.c_ulong(threading.get_ident()), attributes) == 0
    assert libc.pthread_attr_getstacksize(attributes, ctypes.byref(size)) == 0
    return size.value


def every_call(parameter_set, backend):
    public, secret = parameter_set.generate(backend=backend)
    assert secret.public_key() == public
    for key in public, secret:
        assert type(key).from_bytes(parameter_set, key) == key
        assert type(key).decode(key.encode(), parameter_set) == key
    ciphertexts, sent = zip(public.encapsulate(), *public.encapsulate_batch(65), strict=True)
    prepared = secret.prepare()
    assert secret.decapsulate(ciphertexts[0]) == prepared.decapsulate(ciphertexts[0]) == sent[0]
    assert prepared.decapsulate_batch(ciphertexts) == list(sent)


def every_age_call(kem):
    identity = goppa.age.Identity.generate(kem=kem)
    recipient = goppa.age.Recipient.decode(identity.recipient().encode())
    for armor in False, True:
        file = goppa.age.encrypt([recipient], b"hi", armor=armor)
        assert goppa.age.decrypt([goppa.age.Identity.decode(identity.encode())], file) == b"hi"


threading.stack_size(STACK)
with ThreadPoolExecutor(1) as thread:
    # musl adds a little to what is asked.
    assert sys.platform != "linux" or thread.submit(stack_size).result() < STACK + (8 << 10)
    for name in SETS:
        for backend in goppa.backends():
            thread.submit(every_call, goppa.ParameterSet(name), backend).result()
    for kem in "frodokem", "mceliece":
        thread.submit(every_age_call, kem).result()
