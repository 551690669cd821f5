"""How often the 95% intervals cover the truth, in seeded simulations that run the store's own SQL.

python -m benchmarks.coverage
"""

from tests.simulations.crowds import (
    CROWDS,
    DIFFERENCES,
    LEANINGS,
    Crowd,
    coverage,
    coverage_of_difference,
)


def show(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    show(*Crowd._fields, *LEANINGS)
    for crowd in CROWDS:
        show(*crowd, *(f"{coverage(crowd, leaning):.1%}" for leaning in LEANINGS.values()))
    show(*Crowd._fields, *(sides.__name__ for sides in DIFFERENCES))
    for crowd in (CROWDS[index] for index in (2, 3, 7, 10, 13)):
        shares = (coverage_of_difference(crowd, sides) for sides in DIFFERENCES)
        show(*crowd, *("{:.1%} ({:.1%})".format(*own) for own in shares))
