"""The errors for a wrong input or config, which end a command with status 2."""


class InputError(ValueError):
    """A path, file, config or argument is wrong. The message names the cause and the remedy."""


class RecordsRefused(InputError):
    """The input's records cannot be read as posts.

    The message may quote the input, so a store never keeps it.
    """
