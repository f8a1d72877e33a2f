import numpy as np
import pytest
from scipy.linalg import pinv

from elmbench.numerics import least_squares
from elmbench.numerics.gram import TILE, add_lower_gram
from elmbench.numerics.least_squares import Triangle, in_blocks, solve_nested
from elmbench.numerics.scratch import scratch


def test_more_features_than_rows_are_solved_without_their_gram_matrix(monkeypatch):
    rng, sizes, widths = np.random.default_rng(0), [10, 200, 300, 900], []
    design, target = rng.standard_normal((40, 900)), rng.standard_normal(40)
    design[1] = design[0]
    normal_equations = least_squares.normal_equations
    monkeypatch.setattr(
        least_squares, "normal_equations", lambda *a: widths.append(a[2]) or normal_equations(*a)
    )
    for size, found in zip(sizes, solve_nested(in_blocks(design.T, 16), target, sizes), strict=True):
        np.testing.assert_allclose(
            found, np.r_[pinv(design[:, :size]) @ target, np.zeros(900 - size)], atol=1e-10
        )
    assert max(widths) == 200


@pytest.mark.parametrize("width", [1, 4, 7, 30])
def test_the_compiled_gram_matrix_is_the_product(width):
    block, gram = np.random.default_rng(0).standard_normal((width, 77)), np.ones((width + TILE, width + TILE))
    add_lower_gram(block, gram)
    np.testing.assert_allclose(np.tril(gram[:width, :width]), np.tril(1 + block @ block.T), atol=1e-12)


@pytest.mark.parametrize("rows", [5, 3000])
def test_the_tall_factorisation_is_that_of_qr(rows):
    data = np.random.default_rng(0).standard_normal((rows, 41))
    factor = Triangle.of_tall(data[:, :40].T, data[:, 40]).factor
    np.testing.assert_allclose(np.abs(factor), np.abs(np.linalg.qr(data, mode="r")), atol=1e-10)


def test_scratch_memory_is_aligned_and_not_reused_while_a_view_lives():
    view = scratch(1000)[10:].reshape(10, -1).T
    view[:] = 1
    other = scratch(1000)
    other[:] = 2
    assert (view == 1).all() and other.ctypes.data % 64 == 0
    address = other.ctypes.data
    del other
    assert address in [array.ctypes.data for array in [scratch(1000) for _ in range(4)]]
