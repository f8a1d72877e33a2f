import io

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

X = np.array([[1.5, 0], [3, 4], [0, 6.5]])
Y = np.array([7, 9, 8], dtype=np.uint8)


def mat(variables, **options):
    savemat(stream := io.BytesIO(), variables, **options)
    return stream.getvalue()


@pytest.mark.parametrize(
    "variables",
    [
        {"y": Y[:, None], "X": X, "Xtest": X[:2], "seed": 1},
        {"inputs": X.T, "targets": Y},
        {"table": np.column_stack([X, Y])},
        {"set": {"x": csc_matrix(X), "y": Y}},
        {"a": X[:, 0], "y": Y, "b": X[:, 1]},
    ],
    ids=["X and y", "samples in columns", "one matrix", "sparse in a struct", "vectors"],
)
def test_usual_layouts(read, variables):
    dataset = read(mat(variables, do_compression=True))
    assert (dataset.inputs.tolist(), dataset.target.tolist()) == (X.tolist(), Y.tolist())


def test_version_4(read):
    assert read(mat({"X": X, "y": Y}, format="4"), file="old.mat").target.tolist() == Y.tolist()


def test_other_variables_need_naming(read, refusal):
    content = mat({"A": X, "b": Y, "c": [1, 2, 3, 4]})
    assert "A (3×2), b (3), c (4)" in refusal(content)
    assert "--read variables=" in refusal(content)
    assert read(content, variables=["A", "b"]).input_names == ("A1", "A2")
    assert "A has 3 rows, but another variable has 4" in refusal(content, variables=["A", "c"])


def test_several_outputs_need_a_choice_and_are_no_inputs(read, refusal):
    content = mat({"X": X, "Y": X + 1})
    assert "several outputs (Y1, Y2)" in refusal(content)
    assert read(content, target="Y2").input_names == ("X1", "X2")


def test_a_list_of_names_names_the_inputs(read):
    content = mat({"X": X, "y": Y, "names": np.array(["load", "depth"], dtype=object)})
    assert read(content).input_names == ("load", "depth")


def test_a_complex_variable_keeps_its_number_and_is_refused_by_name(read, refusal):
    content = mat({"z": Y * 1j, "A": X, "b": Y, "c": Y + 1})
    assert read(content, variables=[2, 3]).target.tolist() == Y.tolist()
    assert "z holds neither real numbers nor text" in refusal(content, variables=["z", "b"])
