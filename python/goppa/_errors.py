"""The exceptions. They are written in Python because a native one cannot have two bases."""


class Error(Exception):
    """The base of Goppa's exceptions. No message holds a secret."""


class LengthError(Error, ValueError):
    """A key, ciphertext, seed, batch or list of recipients has the wrong length."""


class PaddingError(Error, ValueError):
    """A public key or ciphertext has padding bits set."""


class BlankPublicKeyError(Error, ValueError):
    """A public key is all 0x00 or all 0xFF, in whole or in part."""


class InvalidSecretKeyError(Error, ValueError):
    """The secret key is damaged, or is another set's."""


class WeakSeedError(Error, ValueError):
    """A seed is text, or one byte repeated."""


class KeyFileError(Error, ValueError):
    """A key file cannot be read."""


class UnknownNameError(Error, ValueError):
    """No parameter set, back end, format or KEM has that name."""


class UnsupportedError(Error, ValueError):
    """The parameter set or this CPU cannot do what was asked."""


class AgeFileError(Error, ValueError):
    """The input is no age file, or is damaged, cut short or over a limit."""


class WrongIdentityError(Error, ValueError):
    """None of the identities opens the age file."""


class RandomError(Error, OSError):
    """The operating system's generator failed."""


# So that tracebacks and pickles use the public names.
for _exception in (Error, *Error.__subclasses__()):
    _exception.__module__ = "goppa"
