import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.cli.saved import fit, predict
from elmbench.data.load import load_dataset
from elmbench.errors import ConfigError, DataError, RunError
from elmbench.fitting.api import fit_model
from elmbench.fitting.choice import named_model
from elmbench.models.baselines.standard import Baseline
from elmbench.models.registry import MODELS, model_class
from elmbench.saved.file import FORMAT_VERSION, SavedModelError
from elmbench.saved.model import load_model, save_model
from tests.helpers import cli, curved_data, read_csv, run_here

FIXTURES = Path(__file__).parents[1] / "fixtures"
QUICK = {"population": 8, "generations": 1, "members": 2, "neurons": 8, "iterations": 2, "max_neurons": 12}
OF_OTHER_TARGETS = ("kalman-committee", "naive", "seasonal-naive", "logistic", "svm", "if-rvfl")
FITTED_ALONE = [
    name for name in MODELS if not model_class(name)().looks_at_test and name not in OF_OTHER_TARGETS
]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, y = curved_data(70, 2)
    frame = pd.DataFrame({"a": x[:, 0], "kind": ["p", "q"] * 35, "b": 100 * x[:, 1], "y": 50 + 10 * y})
    frame[:60].to_csv("train.csv", index=False)
    frame[60:][["b", "kind", "a"]].assign(remark="new").to_csv("new.csv", index=False)
    return frame


@pytest.fixture
def predicted(capsys):
    def run(file="m.elm", new="new.csv", **options):
        capsys.readouterr()
        predict(Path(file), new, **options)
        return read_csv(capsys.readouterr().out)

    return run


def fit_small(model="bayes-elm", *settings, **options):
    fit("train.csv", Path("m.elm"), model, list(settings), **options)


@pytest.mark.parametrize("name", FITTED_ALONE)
def test_every_model_predicts_the_same_after_saving_and_ours_need_no_trust(here, name):
    options = {key: value for key, value in QUICK.items() if key in model_class(name).model_fields}
    options |= {"shuffle": False} if model_class(name)().has_state else {}
    experiment, variant = named_model(name, {"name": "train", "path": "train.csv"}, options)
    model = fit_model(experiment, variant, load_dataset(experiment.datasets[0], Path()))[0]
    needs_trust = save_model(model, Path("m.elm"))
    assert needs_trust == (isinstance(variant.model, Baseline) or name == "catboost")
    rows = "new.csv"
    after = load_model(Path("m.elm"), trust=needs_trust).predict(rows, 0.9)
    pd.testing.assert_frame_equal(after, model.predict(rows, 0.9), rtol=1e-9)


@pytest.mark.parametrize("name", ["if-rvfl", "nf-rvfl", "scn"])
def test_a_classifier_predicts_the_same_after_saving_and_needs_no_trust(here, name):
    experiment, variant = named_model(name, {"name": "train", "path": "train.csv", "target": "kind"}, {})
    model = fit_model(experiment, variant, load_dataset(experiment.datasets[0], Path()))[0]
    assert not save_model(model, Path("m.elm"))
    after = load_model(Path("m.elm")).predict("train.csv", 0.9)
    pd.testing.assert_frame_equal(after, model.predict("train.csv", 0.9), rtol=1e-9)


def test_a_line_is_predicted_in_original_units_from_columns_in_any_order(here, predicted):
    here[:60].assign(y=3 + 2 * here["a"] - here["b"] / 10 + (here["kind"] == "q")).to_csv(
        "train.csv", index=False
    )
    fit_small("elm", "neurons=1", "direct_links=true", "scale=none", "activation=relu", "bias=-1e6")
    new, found = here[60:], predicted()
    assert list(found) == ["row", "prediction", "note"] and list(found["row"]) == list(range(1, 11))
    line = 3 + 2 * new["a"] - new["b"] / 10 + (new["kind"] == "q")
    np.testing.assert_allclose(found["prediction"], line, rtol=5e-6)  # six digits are printed


def test_intervals_widen_with_the_level(here, predicted):
    fit_small("bayes-elm", "neurons=10")
    usual, half = predicted(), predicted(level=0.5)
    np.testing.assert_allclose(
        (usual["high"] - usual["prediction"]) / (half["prediction"] - half["low"]), 2.9058, 1e-4
    )
    with pytest.raises(ConfigError, match="between 0 and 1"):
        predicted(level=95)


def test_a_users_code_travels_in_the_file_and_runs_only_with_trust(here):
    Path("helpers.py").write_text("SHIFT = 1")
    Path("mine.py").write_text(
        "import helpers, numpy as np\n"
        "def bent(z): return np.tanh(z + helpers.SHIFT)\n"
        "class First:\n"
        "    def fit(self, S, y): print('chatter')\n"
        "    def predict(self, S): return S[:, 0] * helpers.SHIFT\n"
    )
    fit_small("committee", "rule=mine.py:First", "activation=mine.py:bent", "neurons=9", "members=2")
    for file in ("mine.py", "helpers.py"):
        Path(file).unlink()
    assert "--trust" in cli("predict", "m.elm", "new.csv", status=2).stderr
    found = read_csv(cli("predict", "m.elm", "new.csv", "--trust").stdout)
    assert np.corrcoef(found["prediction"], here["y"][60:])[0, 1] > 0.7
    assert "mine" not in sys.modules


def test_doubtful_rows_are_predicted_with_warnings(here, predicted, caplog):
    fit_small()
    predicted()
    assert "WARNING" not in caplog.text
    Path("odd.csv").write_text("a,b,kind\n0,0,p\n40,0,p\n0,,p\n0,0,zebra\n")
    assert predicted(new="odd.csv").drop(columns="note").notna().all(axis=None)
    for text in ("line 3: 'a' is 40, far outside", "line 4: missing values of 'b'", "'zebra'"):
        assert text in caplog.text
    Path("odd.csv").write_text("a,kind\n0,p\n")
    with pytest.raises(DataError, match="'b'"):
        predicted(new="odd.csv")


def rewritten(**changes):
    with zipfile.ZipFile("m.elm") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.dumps(json.loads(members["model.json"]) | changes)
    with zipfile.ZipFile("other.elm", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Path("other.elm")


def test_a_damaged_foreign_or_newer_file_is_refused(here):
    fit_small()
    content = Path("m.elm").read_bytes()
    middle = len(content) // 2
    flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
    for damaged in (b"", content[:middle], flipped, Path("new.csv").read_bytes()):
        Path("bad.elm").write_bytes(damaged)
        with pytest.raises(SavedModelError, match=r"bad\.elm is damaged, or was not written"):
            load_model(Path("bad.elm"))
    with pytest.raises(SavedModelError, match="Upgrade elmbench"):
        load_model(rewritten(format_version=FORMAT_VERSION + 1))
    unlisted = dict.fromkeys(["ranges", "preprocessor", "fitted"], {"class": "Path", "fields": {}})  # noqa: RUF024
    with pytest.raises(SavedModelError, match="damaged"):
        load_model(rewritten(values=unlisted))


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (["best-member"], {}, ConfigError, "looks at the test set"),
        (["elm", "neurons=[5, 9]"], {}, ConfigError, "2 settings of neurons"),
        (["elm", "nuerons=5"], {}, ConfigError, "Did you mean 'neurons'"),
        (["elm"], {"target": ["y", "b"]}, ConfigError, "one target"),
        (["gp-ard", "max_rows=5"], {}, RunError, "gp-ard failed: .*max_rows"),
    ],
)
def test_what_cannot_be_fitted_leaves_no_file(here, arguments, options, error, message):
    with pytest.raises(error, match=message):
        fit_small(*arguments, **options)
    assert not Path("m.elm").exists()


def test_a_study_gives_its_model_options_and_code(here):
    Path("study").mkdir()
    Path("study/mine.py").write_text("import numpy as np\ndef wave(z): return np.sin(z)")
    Path("study/s.yaml").write_text(
        "seed: 4\nrepetitions: 1\ndatasets: [{path: ../train.csv}]\nmodels:\n"
        "  - {model: [elm, bayes-elm], neurons: [3, 7]}\n"
        "  - {model: elm, label: tuned, neurons: [1, 12], activation: 'mine.py:wave', select: cv}\n"
    )
    run_here("study/s.yaml", Path("out"))

    def fitted(label, *settings):
        fit_small(label, *settings, study=Path("out"))
        return load_model(Path("m.elm"), trust=True)

    assert fitted("tuned").fitted.fitted.layer.neurons == 12
    assert fitted("bayes-elm (neurons=7)").about["options"]["neurons"] == 7
    assert fitted("elm", "neurons=5").about["seed"] == 4
    with pytest.raises(ConfigError, match="2 settings"):
        fitted("elm")
    with pytest.raises(ConfigError, match="elm, bayes-elm, tuned"):
        fitted(None)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_saved_model_of_each_format_predicts_as_it_did(version):
    folder = FIXTURES / f"models{version}"
    expected = pd.read_csv(folder / "predictions.csv", dtype={"prediction": str})
    for name, then in expected.groupby("file"):
        now = load_model(folder / name).predict(folder / "new.csv").drop(columns="note")
        then = then[list(now)].astype(now.dtypes.to_dict()).reset_index(drop=True)
        pd.testing.assert_frame_equal(now, then, rtol=1e-6)
    assert expected["file"].nunique() == len(list(folder.glob("*.elm"))) > 5
