import numpy as np
import pandas as pd
import pytest

A, B, C = np.random.default_rng(0).uniform(3, 8, (3, 40))


def table(**columns):
    return pd.DataFrame(columns).round(2).to_csv(index=False)


@pytest.mark.parametrize(
    ("mark", "times"), [(-200, 8), (-999, 1), (9999, 1), (99.9, 2), (-999.25, 1), (-1, 3), (32767, 2)]
)
@pytest.mark.parametrize("name", ["a", "y"])
def test_a_likely_mark_for_missing_is_named(read, name, mark, times):
    columns = {"a": A.copy(), "y": B.copy()}
    columns[name][:times] = mark
    (warning,) = read(table(**columns)).warnings
    assert f"in {name!r}, {mark} lies far" in warning
    assert f"missing_marks={mark}" in warning
    marked = read(table(**columns), missing_marks=[mark], missing="drop")
    assert marked.target.tolist() == B[times:].round(2).tolist()


@pytest.mark.parametrize("values", [np.where(A < 6, 0, A * 100), np.sign(A - 5), np.arange(40) % 9 - 1])
def test_zeros_and_codes_are_no_marks(read, values):
    assert read(table(a=values, y=B)).warnings == ()


@pytest.mark.parametrize("target", [A + B, A - B, (A + B) / 2], ids=["sum", "difference", "mean"])
def test_inputs_that_make_up_the_target_are_named(read, target):
    (warning,) = read(table(a=A, c=C, b=B, y=target)).warnings
    assert "of 'a', 'b'." in warning


def test_a_linear_target_is_no_leak(read):
    assert read(table(a=A, b=B, y=A + 3 * B)).warnings == ()
    assert read(table(a=A, b=B, y=A + B + C / 10)).warnings == ()
