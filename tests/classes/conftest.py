import pytest
from sklearn.datasets import load_iris


@pytest.fixture
def iris(tmp_path):
    """The iris data as a file, with the species by name."""
    found = load_iris(as_frame=True)
    table = found.data.assign(species=found.target_names[found.target])
    table.to_csv(tmp_path / "iris.csv", index=False)
    return table
