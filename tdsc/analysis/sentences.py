"""A comparison in words that can be printed."""

from typing import Any

LEVEL = 0.05

Pair = dict[str, Any]


def signed(number: float | None) -> str:
    return "" if number is None else f"{number:+z.2f}"


def sentences_of(pair: Pair, is_change: bool, is_one_of_many: bool = False) -> tuple[str, str]:
    """What the model says, and what the audit does."""
    by_model = _sentence(pair, pair["difference"], "", is_change, is_one_of_many)
    if (audited := pair["difference_audited"]) is not None:
        by_audit = (
            f"Audited:       {_sentence(pair, audited, 'audited_', is_change, is_one_of_many)}."
        )
    else:
        causes = "; ".join(
            f"{x['name']}: {x['unaudited']}" for x in pair["sides"] if x["unaudited"]
        )
        by_audit = (
            f"Not audited ({causes}), so this allows for who posted, not for the model's error."
        )
    return f"By the model:  {by_model}.", by_audit


def _sentence(
    pair: Pair, difference: float, prefix: str, is_change: bool, is_one_of_many: bool
) -> str:
    sign = 1 if difference >= 0 or is_change else -1
    ahead, behind = pair["sides"][::sign]
    words = f"{ahead['name']} was {abs(difference):.2f} ahead of {behind['name']}"
    if is_change:
        words = f"Net sentiment changed by {signed(difference)}"
    if (p := pair[f"{prefix}p"]) is None:
        return f"{words}, with no interval, as a side has under five authors, or none is known"
    low, high = sorted(sign * pair[prefix + name] for name in ("ci_low", "ci_high"))
    form = "+z.2f" if is_change else "z.2f"
    words += f", 95% interval {low:{form}} to {high:{form}}"
    if prefix:
        words += f", audited on {ahead['labels'] + behind['labels']:,} posts"
    words += f" ({_p(p)}"
    if is_one_of_many:
        words += f"; allowing for the other pairs, {_p(p := pair[f'{prefix}p_adjusted'])}"
    return f"{words}){'. That may be chance' * (p > LEVEL)}"


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
