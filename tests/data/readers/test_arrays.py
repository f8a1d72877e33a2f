import io
import struct

import numpy as np
import pytest
from scipy.io import savemat

X = np.random.default_rng(0).random((6, 2))
Y = np.array([7, 9, 8, 1, 5, 2.5])


def saved(save, *arguments, **options):
    save(stream := io.BytesIO(), *arguments, **options)
    return stream.getvalue()


def matlab_object(name):
    """As MATLAB stores a table: an opaque element that points into a hidden workspace."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    pointer = saved(savemat, {"p": np.ones((6, 1), np.uint32)})[128:]
    texts = b"".join(element(1, text) for text in (name, b"MCOS", b"table"))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + pointer)


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, np.column_stack([X, Y])),
        saved(np.save, np.rec.fromarrays([*X.T, Y], names="a,b,y")),
        saved(np.savez, y=Y[:, None], X=X),
        saved(np.savez_compressed, X=X, y=Y, settings={"seed": 1}),
        saved(savemat, {"X": X, "y": Y}) + matlab_object(b"T") + matlab_object(b"U"),
    ],
    ids=["npy", "named fields", "npz", "npz with a pickle", "MATLAB objects"],
)
def test_arrays_are_read(read, content):
    dataset = read(content)
    assert (dataset.inputs.tolist(), dataset.target.tolist(), dataset.warnings) == (
        X.tolist(),
        Y.tolist(),
        (),
    )


def test_a_pickle_is_never_loaded(refusal):
    assert "Python objects" in refusal(saved(np.save, X.astype(object)))


def test_a_matlab_table_gets_advice(refusal):
    assert "writetable" in refusal(saved(savemat, {}) + matlab_object(b"T"))


@pytest.mark.parametrize("outputs", [2, 3])
def test_samples_in_columns_with_several_targets(read, outputs):
    dataset = read(saved(savemat, {"inputs": X.T, "targets": np.tile(Y, (outputs, 1))}), target="targets1")
    assert (dataset.inputs.tolist(), dataset.target.tolist()) == (X.tolist(), Y.tolist())


def test_one_wide_matrix_may_be_the_wrong_way_round(read):
    assert "transpose" in read(saved(savemat, {"all": X.T})).warnings[0]


def test_octaves_text_is_read_only_with_one_matrix(read, refusal):
    first, second = (f"# name: {n}\n# type: matrix\n# rows: 2\n# columns: 2\n 5 2\n 3 4\n\n" for n in "AB")
    assert read(first).target.tolist() == [2, 4]
    assert "variables A, B" in refusal(first + second)


@pytest.mark.parametrize("dtype", [">f8", ">i4", "f2", "u1"])
def test_an_array_of_any_type_and_byte_order_may_hold_categories(read, dtype):
    content = saved(np.save, np.array([[2, 7], [1, 9], [2, 8]], dtype))
    dataset = read(content, text=1, test_path="data.csv")
    assert (dataset.levels, dataset.target.tolist()) == ({0: ("1", "2")}, [7, 9, 8] * 2)
