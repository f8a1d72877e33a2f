import io
from decimal import Decimal

import pandas as pd


def parquet(columns, **options):
    pd.DataFrame(columns, **options).to_parquet(stream := io.BytesIO())
    return stream.getvalue()


def test_the_same_table_as_in_text(read):
    columns = {
        "site": ["b", None, "a"],
        "count": pd.array([1, 2, None], dtype="Int64"),
        "ok": [True, False, True],
        "price": [Decimal("1.234"), Decimal("2.500"), None],
        "y": [0.1, 0.2, 0.3],
    }
    text = "site,count,ok,price,y\nb,1,true,1.234,0.1\n,2,false,2.5,0.2\na,,true,,0.3\n"
    assert read(parquet(columns), missing="impute").fingerprint == read(text, missing="impute").fingerprint


def test_a_stored_index_is_neither_target_nor_input(read):
    dataset = read(parquet({"x": [1, 2, 4], "y": [3, 4, 1]}, index=[9, 2, 5]))
    assert (dataset.input_names, dataset.target_name) == (("x",), "y")


def test_categories_stay_categories(read):
    assert read(parquet({"x": pd.Categorical(["2", "1"]), "y": [3, 4]})).levels == {0: ("1", "2")}


def test_a_column_of_lists_must_be_dropped(read, refusal):
    content = parquet({"tags": [[1], [2, 3]], "x": [1, 2], "y": [3, 4]})
    assert "--drop tags" in refusal(content)
    assert read(content, drop="tags").input_names == ("x",)


def test_durations_are_days(read):
    assert read(parquet({"x": pd.to_timedelta(["30h", "6h"]), "y": [3, 4]})).inputs.tolist() == [
        [1.25],
        [0.25],
    ]
