"""The one error that is the user's to mend."""


class InputError(ValueError):
    """A path, file, config or argument is wrong. The message names the cause and the remedy."""
