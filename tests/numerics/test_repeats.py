"""The rule for repeated rows, on tables drawn at random on both sides of it."""

import numpy as np
import pytest

from elmbench.numerics.repeats import are_coarse, first_rows, paste_codes, repeat_codes

each_seed = pytest.mark.parametrize("seed", range(25))


def drawn(seed):
    rng = np.random.default_rng(seed)
    return rng, round(np.exp(rng.uniform(np.log(60), np.log(3000))))


def coarse_inputs(rng, rows):
    """The columns are uneven, and some follow others, as a shop's area follows the shop."""
    x = np.column_stack(
        [rng.binomial(top, 0.4, rows) for top in rng.choice([1, 2, 6, 40], rng.integers(2, 4))]
    )
    followers = [rng.standard_normal(41)[x[:, 0]], np.eye(41)[x[:, -1]][:, :3], np.empty((rows, 0))]
    return np.c_[x, followers[rng.integers(3)]]


def fine_inputs(rng, rows):
    return np.c_[rng.lognormal(size=(rows, rng.integers(2, 5))).round(4), rng.integers(2, size=(rows, 2))]


@each_seed
def test_rows_that_coincide_by_chance_are_replicates(seed):
    rng, rows = drawn(seed)
    x = coarse_inputs(rng, rows)
    assert are_coarse(x) and len(set(repeat_codes(x))) == rows


@each_seed
@pytest.mark.parametrize("jitter", [0, 1e-5])
def test_rows_that_are_too_fine_to_coincide_are_one_specimen(seed, jitter):
    rng, rows = drawn(seed)
    specimen = rng.permutation(np.repeat(np.arange(rows // 3), rng.integers(1, 5, rows // 3)))
    x = fine_inputs(rng, rows // 3)[specimen]
    x[:, :2] += jitter * rng.standard_normal((len(x), 2))
    codes = repeat_codes(x)
    assert len(set(zip(codes, specimen, strict=True))) <= 1.02 * (rows // 3)
    assert len(set(codes)) >= 0.95 * (rows // 3)


@each_seed
def test_scattered_rows_are_all_apart(seed):
    rng, rows = drawn(seed)
    assert len(set(repeat_codes(fine_inputs(rng, rows)))) == rows


@each_seed
@pytest.mark.parametrize("inputs", [coarse_inputs, fine_inputs])
def test_a_paste_is_found_and_chance_is_not_taken_for_one(seed, inputs):
    rng, rows = drawn(seed)
    table, times = np.c_[inputs(rng, rows), rng.integers(2, size=rows)], rng.integers(2, 5)
    np.testing.assert_array_equal(paste_codes(table), np.arange(rows))
    pasted = np.tile(table, (times, 1))
    np.testing.assert_array_equal(pasted[first_rows(paste_codes(pasted))], table)
    if len(np.unique(table, axis=0)) >= 20:
        shuffled = rng.permutation(pasted)
        assert sorted(map(tuple, shuffled[first_rows(paste_codes(shuffled))])) == sorted(map(tuple, table))


def test_a_few_settings_that_are_run_again_and_again_are_no_paste():
    assert len(set(paste_codes(np.tile(np.arange(6.0), 50)))) == 300


def test_gaps_are_equal_and_so_are_both_zeros():
    x = np.array([[np.nan, 0.0], [1.0, 2.0], [np.nan, -0.0], [1.0, 2.0]])
    assert paste_codes(x).tolist() == [0, 1, 0, 1]
