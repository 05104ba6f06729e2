"""Errors whose message is meant for the user, and says what to do."""


class RelatednessError(Exception):
    """The job failed, though its input may be fine."""


class InputError(RelatednessError, ValueError):
    """An argument, a setting or a file is not acceptable."""


class StoreError(RelatednessError):
    """A store is missing, damaged, busy or too new."""
