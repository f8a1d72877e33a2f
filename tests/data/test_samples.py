import pytest

from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec


@pytest.mark.parametrize(
    ("file", "keys", "shape", "mean", "warning"),
    [
        ("winequality-red.csv", {"target": "quality"}, (1599, 11), 5.63602, None),
        ("forestfires.csv", {"target": "area"}, (517, 12), 12.8473, None),
        ("slump_test.data", {"target": "FLOW(cm)"}, (103, 10), 49.6107, "'No' looks like a row number"),
        ("airfoil_self_noise.dat", {}, (1503, 5), 124.836, None),
        ("ENB2012_data.xlsx", {"target": "Y1"}, (768, 9), 22.3072, None),
        ("autoHorse.arff", {"missing": "impute"}, (203, 25), 104.256, "2 rows without a target"),
        ("ele-1.dat", {}, (495, 2), 1726.43, None),
        ("prostate.mat", {"target": "y"}, (97, 8), 2.47839, None),
        ("housing_scale", {"target": "label"}, (506, 13), 22.5328, None),
    ],
)
def test_public_files(samples, file, keys, shape, mean, warning):
    dataset = load_dataset(DataSpec(name="sample", path=file, **keys), samples)
    assert dataset.inputs.shape == shape
    assert dataset.target.mean() == pytest.approx(mean, rel=1e-5)
    assert [warning in text for text in dataset.warnings] == ([True] if warning else [])
