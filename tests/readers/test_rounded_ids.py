"""How the tests for rounded ids differ from one another."""

import pytest

from tdsc.readers.rounded_ids import (
    all_look_rounded,
    is_rounded_from,
    may_be_rounded,
    may_be_spreadsheet_rounded,
    range_before_rounding,
)

WHOLE = "1243239428241448961"
FROM_SPREADSHEET = "1243239428241450000"
FROM_FLOAT = "1243239428241448960"  # the nearest multiple of 256
WITH_EXPONENT = "1.24324E+18"


@pytest.mark.parametrize(
    ("post_id", "by_spreadsheet", "by_either"),
    [
        (WHOLE, False, False),
        (FROM_SPREADSHEET, True, True),
        (FROM_FLOAT, False, True),
        (WITH_EXPONENT, False, False),
    ],
)
def test_each_kind_of_rounding_shows_in_its_own_tests(post_id, by_spreadsheet, by_either):
    assert may_be_spreadsheet_rounded(post_id) == by_spreadsheet
    assert all_look_rounded([post_id, "7"], by_spreadsheet=True) == by_spreadsheet
    assert may_be_rounded(post_id) == by_either
    assert all_look_rounded([post_id, "7"]) == by_either
    assert is_rounded_from(post_id, WHOLE) == by_either
    lowest, highest = range_before_rounding(post_id)
    assert lowest <= int(WHOLE) <= highest
