import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from classifier.invented.population import population
from classifier.profiles.fields import latest_value
from classifier.profiles.schema import PROFILE


@pytest.mark.parametrize("size", [200, 1000])
def test_is_a_repeatable_pool_with_the_gaps_of_a_real_one(size):
    people = population(size)
    assert people.schema == PROFILE
    assert people["id"].n_unique() == size
    assert people.equals(population(size))
    assert not people.equals(population(size, seed=1))
    assert set(people["follows"].explode().drop_nulls()) <= set(people["id"])
    assert people["handle"].drop_nulls().is_unique().all()
    assert people["posts"].explode().drop_nulls().struct.field("time").null_count() == 0
    for column in ("handle", "bio", "follows"):
        assert 0 < people[column].null_count() < size / 5


def test_role_is_learnable_but_noisy():
    people = population(3000)
    text = people.select(
        pl.concat_str("bio", pl.col("follows").list.join(" "), separator=" ", ignore_nulls=True)
    )
    features = TfidfVectorizer(min_df=10).fit_transform(text.to_series())
    roles = people.select(latest_value("role")).to_series().to_numpy()
    assert 0.72 < cross_val_score(LogisticRegression(), features, roles, cv=3).mean() < 0.88
