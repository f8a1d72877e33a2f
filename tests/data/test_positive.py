import pandas as pd
import pytest

from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError


def positive_of(folder, counts, **keys):
    labels = [label for label, count in counts.items() for _ in range(count)]
    pd.DataFrame({"x": range(len(labels)), "y": labels}).to_csv(folder / "d.csv", index=False)
    dataset = load_dataset(DataSpec(**{"name": "d", "path": "d.csv", "classes": True} | keys), folder)
    return None if dataset.positive is None else dataset.classes[dataset.positive]


@pytest.mark.parametrize(
    ("counts", "given", "expected"),
    [
        ({"0": 3, "1": 9}, None, "1"),
        ({"1": 9, "2": 3}, None, "1"),
        ({"No": 3, "Yes": 9}, None, "Yes"),
        ({"negative": 3, "positive": 9}, None, "positive"),
        ({"ill": 3, "well": 9}, None, "ill"),
        ({"well": 6, "ill": 6}, None, "well"),
        ({"1": 3, "2": 4, "3": 5}, None, None),
        ({"1": 3, "2": 4, "3": 5}, 2, "2"),
        ({"0": 9, "1": 3}, 0, "0"),
        ({"FALSE": 9, "TRUE": 3}, False, "FALSE"),
        ({"ill": 3, "well": 9}, "Well", "well"),
    ],
)
def test_the_positive_class(tmp_path, counts, given, expected):
    assert positive_of(tmp_path, counts, positive=given) == expected


def test_a_positive_class_that_the_target_lacks_is_an_error(tmp_path):
    with pytest.raises(ConfigError, match=r"no such class\. Did you mean 'well'"):
        positive_of(tmp_path, {"ill": 3, "well": 9}, positive="wel")
    with pytest.raises(ConfigError, match="is read as numbers"):
        positive_of(tmp_path, {"1": 3, "2": 9}, positive=1, classes=False)
