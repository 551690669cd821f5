"""From a text to the spans that name its targets."""
