import unicodedata
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.features.tokens.corpus import TOKEN_BLOCKS, corpus_of
from classifier.features.tokens.vocabulary import build_vocabulary
from classifier.features.tokens.words import hashtags, mentions, words


def split(text, how=words):
    return pl.DataFrame({"text": [text]}).select(how(pl.col("text"))).item().to_list()


def counted(texts, block):
    """Each text twice, so that every token is in the vocabulary."""
    kind = TOKEN_BLOCKS[block]
    packed = corpus_of(pl.DataFrame({"bio": texts * 2}, schema={"bio": pl.String}), "bio").packed(kind)
    vocabulary = build_vocabulary(kind, [packed])
    rows = vocabulary.count(packed)[: len(texts)]
    return [
        {vocabulary.names[token]: count for token, count in zip(row.indices, row.data, strict=True)}
        for row in rows
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("𝓶𝓪𝓹𝓼 ＭＡＰＳ Maps", ["maps"] * 3),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("मैं शिक्षक हूँ", ["मैं", "शिक्षक", "हूँ"]),
        ("soil👩‍🔬🇳🇿 ❤️x", ["soil", "👩‍🔬", "🇳🇿", "❤️", "x"]),
        ("#Compost by @Ada_1, mom|wife", ["#compost", "by", "@ada_1", "mom", "wife"]),
        ("see HTTPS://www.Example.org/a?b=1 now", ["see", "//example.org", "now"]),
        ("I’m here", ["i'm", "here"]),
    ],
)
def test_words(text, expected):
    assert split(text) == expected


def test_japanese_becomes_characters_and_their_pairs():
    assert counted(["港町パン🍞"], "bio.words")[0].keys() == {
        "港",
        "町",
        "パ",
        "ン",
        "港町",
        "町パ",
        "パン",
        "🍞",
    }


def test_signs_inside_addresses_are_no_tags_or_mentions():
    text = "me@example.org https://example.org/#top #Real @Ada"
    assert (split(text, hashtags), split(text, mentions)) == (["real"], ["ada"])


@given(st.lists(st.text("abé ß🌱\0.", max_size=30), min_size=1, max_size=5))
def test_kernels_count_what_python_counts(texts):
    for text, found, pairs, grams in zip(
        texts, *(counted(texts, f"bio.{block}") for block in ("words", "pairs", "grams")), strict=True
    ):
        tokens = split(text)
        assert found == Counter(tokens)
        assert pairs == Counter(map(" ".join, zip(tokens, tokens[1:], strict=False)))  # noqa: RUF007
        edged = [f" {token} " for token in tokens]
        assert grams == Counter(
            word[at : at + n] for word in edged for n in (2, 3, 4) for at in range(len(word) - n + 1)
        )


def test_a_token_of_one_profile_is_never_stored():
    packed = corpus_of(pl.DataFrame({"bio": ["shared secret secret", "shared"]}), "bio").tokens
    assert build_vocabulary(TOKEN_BLOCKS["bio.words"], [packed]).names == ["shared"]
