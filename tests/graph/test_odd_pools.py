"""Whatever a pool lacks, each verb gives a result that can be shown, or a message."""

from contextlib import suppress
from functools import partial
from importlib import import_module
from random import Random

import pytest

from classifier.errors import ClassifierError
from classifier.graph.suggestions import METHODS
from classifier.ops.growth import growth
from classifier.ops.interests import interests
from classifier.ops.suggest import suggest
from classifier.ops.ties import ties
from classifier.render.html import to_html
from classifier.render.json import to_json


def odd_profiles(random):
    size, tags, days = random.choice([1, 2, 5, 30, 60]), random.choice([1, 3, 60]), random.choice([1, 28])
    reach, follows, posts = (
        random.choice([size, 3 * size]),
        random.choice([0, 1, 8]),
        random.choice([0, 1, 9]),
    )

    def post():
        text = f"#t{random.randrange(tags)} @{random.randrange(size)}"
        return (
            {"text": text, "time": f"2024-01-{random.randint(1, days):02}"} if random.random() < 0.8 else text
        )

    return [
        {
            "id": str(number),
            "bio": random.choice([None, "", "🌱 moss"]),
            "follows": [str(random.randrange(reach)) for _ in range(random.randint(0, follows))],
            "posts": [post() for _ in range(random.randint(0, posts))],
        }
        for number in range(size)
    ]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_no_pool_gives_a_crash_or_a_number_that_is_none(pool_of, seed):
    random = Random(seed)
    folder = pool_of(odd_profiles(random))
    asked, pairs = ["0", "1", "61"], [("0", "1"), ("1", "61"), ("0", "0")]
    calls = [
        *(partial(suggest, asked, method=method) for method in METHODS),
        partial(suggest, evaluate=True),
        partial(interests, asked, overlap=random.random() < 0.5),
        partial(interests, hashtag="t0", method="leiden"),
        partial(ties, pairs, graph=random.choice(["follow", "mention"])),
        partial(ties, pairs, hashtags_only=True),
        partial(ties, hashtags_only=True),
        partial(growth, early=random.choice([2, 3])),
    ]
    for call in calls:
        with suppress(ClassifierError):
            result = call(workspace=folder)
            describe = import_module(f"classifier.render.{call.func.__name__}").describe
            assert ">nan<" not in to_html(describe(result))
            assert '"score":null' not in to_json(result)
