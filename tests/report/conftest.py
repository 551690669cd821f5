import numpy as np
import pytest

from tests.store.records import leaning, scored

MARKUP = '</script><img src=x onerror="window.ran=1"><b>{{7*7}}'
TWEET_ID = 1_300_000_000_000_000_000


@pytest.fixture(scope="session")
def campaign(add, tmp_path_factory):
    """Ten days, on the last of which bell falls, a name rises, and a troll floods may."""
    rng, posts = np.random.default_rng(0), []

    def post(day, target, net, author):
        number = len(posts)
        text = f"{target} {MARKUP} {number}"
        posts.append(
            scored(
                TWEET_ID + number,
                leaning(net, target),
                day=day,
                author=author,
                text=text,
                party=["a", "b", "a", None][number % 4],
            )
        )

    for day in range(1, 11):
        means = {"bell": -0.5 if day == 10 else 0.4, "may": 0.2, MARKUP: -0.3, "=1+1": 0}
        for target, mean in means.items():
            for author in rng.choice(500, 30, replace=False):
                post(day, target, np.clip(rng.normal(mean, 0.3), -1, 1), f"a{author}")
    for author in range(12):
        post(10, "raman", 0.7, f"a{author}")
    for _ in range(200):
        post(10, "may", -0.4, "troll")
        post(10, "spam", 0.9, "troll")
    return add(tmp_path_factory.mktemp("campaign"), posts)
