"""Failures that a user can act on. Each message names the cause and the fix."""


class MamaError(Exception):
    """Shown to the user as it is, without a traceback."""


class InvalidInput(MamaError):
    """An argument, file or setting that MAMA refuses. Nothing was changed."""


class NotFound(MamaError):
    """No record answers to that id or topic."""


class StoreError(MamaError):
    """The database cannot be read or written."""
