import numpy as np
from scipy.linalg import pinv

from elmbench.numerics import least_squares
from elmbench.numerics.least_squares import in_blocks, solve_nested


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
