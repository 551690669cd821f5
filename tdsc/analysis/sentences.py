"""Puts a comparison into sentences, which `tdsc compare` prints and the report shows."""

from typing import Any

SIGNIFICANCE_LEVEL = 0.05


def signed(number: float | None) -> str:
    """Return the number with its sign and two decimals, such as +0.25, or "" for None."""
    return "" if number is None else f"{number:+z.2f}"


def sentences_of(
    pair: dict[str, Any], is_change: bool, is_one_of_many: bool = False
) -> tuple[str, str]:
    """Put a tested difference into two sentences: the model's result, and the audit's.

    `pair` is one of a `Comparison`'s. With `is_change`, it compares a target after and before some
    time. With `is_one_of_many`, the p-value that is corrected for the other pairs is given too, and
    decides whether the result may be chance.
    """
    by_model = _sentence(pair, is_change, is_one_of_many, is_audited=False)
    if pair["difference_audited"] is not None:
        by_audit = f"Audited:       {_sentence(pair, is_change, is_one_of_many, is_audited=True)}."
    else:
        causes = "; ".join(
            f"{side['name']}: {side['unaudited']}" for side in pair["sides"] if side["unaudited"]
        )
        by_audit = f"Not audited ({causes}), so this does not allow for the model's mistakes."
    return f"By the model:  {by_model}.", by_audit


def _sentence(pair: dict[str, Any], is_change: bool, is_one_of_many: bool, is_audited: bool) -> str:
    """Put a difference in net sentiment, its interval and p-value into words, with no full stop."""
    prefix = "audited_" if is_audited else ""
    difference = pair["difference_audited" if is_audited else "difference"]
    # Two targets or groups are told with the leader first, so their difference is never negative.
    is_reversed = difference < 0 and not is_change
    first, second = reversed(pair["sides"]) if is_reversed else pair["sides"]
    if is_change:
        words = f"Net sentiment changed by {signed(difference)}"
    else:
        words = f"{first['name']} was {abs(difference):.2f} ahead of {second['name']}"
    p = pair[f"{prefix}p"]
    if p is None:
        return (
            f"{words}, with no interval, because one side has fewer than five authors "
            "or its authors are unknown"
        )
    low, high = pair[f"{prefix}ci_low"], pair[f"{prefix}ci_high"]
    if is_reversed:
        low, high = -high, -low
    form = "+z.2f" if is_change else "z.2f"
    words += f", 95% interval {low:{form}} to {high:{form}}"
    if is_audited:
        words += f", audited on {first['labels'] + second['labels']:,} posts"
    test = _format_p(p)
    if is_one_of_many:
        p = pair[f"{prefix}p_adjusted"]
        test += f"; corrected for testing several pairs, {_format_p(p)}"
    caution = ". That may be chance" if p > SIGNIFICANCE_LEVEL else ""
    return f"{words} ({test}){caution}"


def _format_p(p: float) -> str:
    """Return a p-value as "p = 0.032", or as "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
