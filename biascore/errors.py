"""Errors that a user can act on. Each message names the cause and the remedy."""


class BiascoreError(Exception):
    """Shown to the user as it is, without a traceback."""


class InputError(BiascoreError, ValueError):
    """A text, file or option that cannot be used."""


class ModelError(BiascoreError):
    """A model that cannot be downloaded, opened or used for the job."""
