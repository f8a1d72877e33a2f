"""A second row of headings is no row of data, and an unusual first row of data is no heading."""

import numpy as np
import pandas as pd
import pytest


def survey(seed):
    """Return a table of two to five columns of categories, with or without an id and a name before them."""
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(30, 400))
    columns = {"id": 7000 + 3 * np.arange(rows)} if seed % 2 else {}
    columns |= {"name": [f"person {n}" for n in range(rows)]} if seed % 3 else {}
    for at in range(rng.integers(2, 6)):
        columns[f"Question {at}?"] = rng.choice(["Yes", "No", "Maybe"][: rng.integers(2, 4)], rows)
    return pd.DataFrame(columns).astype(object)


def with_first_row(table, row):
    return pd.concat([pd.DataFrame([row], columns=table.columns), table]).to_csv(index=False)


@pytest.mark.parametrize("seed", range(12))
def test_a_second_row_of_headings_is_skipped_with_a_warning_that_names_its_line(read, seed):
    table = survey(seed)
    above_id = "Respondent" if seed > 5 else ""
    headings = [above_id if name in ("id", "name") else "Answer" for name in table]
    found = read(with_first_row(table, headings))
    assert found.fingerprint == read(table.to_csv(index=False)).fingerprint
    assert "line 2: is skipped as a row of headings" in found.warnings[0]
    assert found.file_rows[0] == 1 and found.place(0).endswith("line 3")


@pytest.mark.parametrize("seed", range(12))
def test_a_first_row_with_a_rare_category_or_with_a_number_is_data(read, seed):
    table = survey(seed)
    usual = table.iloc[5].to_dict()
    rows = [usual | {"Question 0?": "Never", "id": ""}]
    if "id" in table:
        rows.append(dict.fromkeys(table, "Never") | {"id": 1})
    for row in rows:
        assert read(with_first_row(table, row), missing="impute").rows == len(table) + 1


def test_a_first_row_whose_categories_come_again_only_far_down_is_data(read):
    assert read("a,b\n" + "p,q\n" + "r,s\nt,u\n" * 400 + "p,q\n").rows == 802
