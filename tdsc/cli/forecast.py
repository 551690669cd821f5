"""Tells early how long a long scoring run will take."""

LONG_RUN_SECONDS, SECONDS_TO_MEASURE = 600, 90


class Forecast:
    """The pace is measured from the first chunk on, as starting the workers is no part of it."""

    def __init__(self, suggest_fast: bool) -> None:
        self.suggest_fast, self.is_told = suggest_fast, False
        self.first: tuple[float, float] | None = None

    def once_long(self, done: float, now: float) -> str | None:
        """The words, the first time that the share `done` at the second `now` shows a long run."""
        first_done, first_time = self.first = self.first or (done, now)
        if self.is_told or now - first_time < SECONDS_TO_MEASURE or done <= first_done:
            return None
        seconds_left = (1 - done) * (now - first_time) / (done - first_done)
        if seconds_left < LONG_RUN_SECONDS:
            return None
        self.is_told = True
        minutes = seconds_left / 60
        left = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
        words = f"At this pace, about {left} are left."
        if self.suggest_fast:
            words += " For a new store, --model fast is many times quicker, and less accurate."
        return words
