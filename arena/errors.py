"""Errors that reach a user as a message. Each names its cause and, if there is one, the cure."""


class ArenaError(Exception):
    """The request was sound, and the arena could not carry it out."""


class InputError(ArenaError):
    """The request or one of its files is wrong. Nothing was changed."""
