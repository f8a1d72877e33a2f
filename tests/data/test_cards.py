from pathlib import Path

import numpy as np
import pytest

from elmbench.data.load import load_dataset
from elmbench.data.sources.data_cards import card_names, load_card
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError

TARGET_MEANS = {
    "abalone": 9.93368,
    "add10": 14.3670,
    "ailerons": -0.000871869,
    "airfoil": 124.836,
    "autompg": 23.4459,
    "autoprice": 11445.7,
    "bank8fm": 0.161525,
    "bodyfat": 19.1508,
    "california": 206856,
    "concrete": 35.818,
    "cpu_act": 83.9689,
    "cpu_small": 83.9689,
    "delta_ailerons": -7.06972e-06,
    "delta_elevators": -0.000133445,
    "diabetes": 152.133,
    "elevators": 0.021625,
    "energy": 22.3072,
    "fish_toxicity": 4.06443,
    "houses": 12.0849,
    "house_8l": 50074.4,
    "housing": 22.5328,
    "kin8nm": 0.714283,
    "machine_cpu": 105.622,
    "naval": 0.975,
    "parkinsons": 21.2962,
    "power": 454.365,
    "protein": 7.74853,
    "puma32h": 0.000437181,
    "servo": 1.38971,
    "sinc": 0.166777,
    "stock": 46.9941,
    "triazines": 0.651871,
    "wine_quality": 5.81838,
    "wine_red": 5.63602,
    "wine_white": 5.87791,
    "wisconsin": 46.9381,
    "yacht": 10.4954,
    "aemo_nsw_01": 8264.217,
    "aemo_nsw_04": 6926.611,
    "aemo_nsw_07": 8690.303,
    "aemo_nsw_10": 6955.321,
    "aemo_qld_01": 6941.228,
    "aemo_qld_04": 5916.367,
    "aemo_qld_07": 5925.444,
    "aemo_qld_10": 5673.928,
    "aemo_sa_01": 1268.799,
    "aemo_sa_04": 1161.611,
    "aemo_sa_07": 1514.569,
    "aemo_sa_10": 1095.252,
    "aemo_tas_01": 1040.346,
    "aemo_tas_04": 1093.913,
    "aemo_tas_07": 1246.554,
    "aemo_tas_10": 1087.258,
    "aemo_vic_01": 4765.546,
    "aemo_vic_04": 4485.448,
    "aemo_vic_07": 5514.653,
    "aemo_vic_10": 4379.817,
    "airline": 280.299,
    "narma10": 0.380115,
    "sunspots": 51.266,
    "melbourne": 11.178,
}
CLASSES_AND_MAJORITY = {
    "pima": (2, 0.651),
    "wdbc": (2, 0.6274),
    "ionosphere": (2, 0.641),
    "sonar": (2, 0.5337),
    "credit": (2, 0.5551),
    "german": (2, 0.7),
    "heart": (2, 0.5556),
    "tic_tac_toe": (2, 0.6534),
    "krvkp": (2, 0.5222),
    "spambase": (2, 0.606),
    "magic": (2, 0.6484),
    "blood": (2, 0.762),
    "bank": (2, 0.8848),
    "oocytes": (2, 0.6703),
    "glass": (6, 0.3551),
    "ecoli": (8, 0.4256),
    "wine": (3, 0.3989),
    "vehicle": (4, 0.2577),
    "segment": (7, 0.1429),
    "car": (4, 0.7002),
    "contrac": (3, 0.427),
    "yeast": (10, 0.312),
    "page_blocks": (5, 0.8977),
    "ctg": (3, 0.7785),
    "led": (10, 0.111),
    "dermatology": (6, 0.306),
    "splice": (3, 0.5188),
    "letter": (26, 0.0406),
    "satimage": (6, 0.2417),
    "satimage_test": (6, 0.235),
    "shuttle": (7, 0.7841),
    "shuttle_test": (7, 0.7916),
    "banana": (2, 0.5517),
    "dna": (3, 0.5255),
    "dna_test": (3, 0.5084),
}


def load(name, **keys):
    return load_dataset(DataSpec(name=name, **keys), Path())


@pytest.mark.parametrize("name", card_names())
def test_a_card_gives_the_table_it_describes(name, request):
    card = load_card(name)
    if card.file or card.made_from:
        request.getfixturevalue("shared_datasets")
    dataset = load(name)
    assert dataset.inputs.shape == (card.rows, card.inputs)
    if dataset.classes:
        training = dataset.target[: dataset.rows - dataset.fixed_test_rows].astype(int)
        shares = np.bincount(training) / len(training)
        assert (len(shares), shares.max()) == pytest.approx(CLASSES_AND_MAJORITY[name], abs=1e-4)
    elif name != "mackey_glass":  # it is checked against its equation
        assert dataset.target.mean() == pytest.approx(TARGET_MEANS[name], rel=3e-5)
    assert dataset.fingerprint == card.fingerprint
    assert dataset.warnings == ()


def test_the_built_in_tables_are_scikit_learns():
    from sklearn.datasets import load_diabetes, make_friedman1

    for name, (inputs, target) in {
        "add10": make_friedman1(9792, noise=1, random_state=0),
        "diabetes": load_diabetes(return_X_y=True, scaled=False),
    }.items():
        np.testing.assert_array_equal(load(name).inputs, inputs)
        np.testing.assert_allclose(load(name).target, target, rtol=0, atol=1e-6)


def test_an_unknown_card_gets_a_suggestion():
    with pytest.raises(ConfigError, match="Did you mean 'housing'"):
        load("hosing")


def test_a_column_that_the_card_drops_can_be_the_group(shared_datasets):
    grouped = load("by_subject", card="parkinsons", group="subject#")
    assert len(set(grouped.groups)) == 42
    assert grouped.input_names == load("parkinsons").input_names
    assert grouped.warnings == ()


def test_a_column_that_the_card_drops_can_be_the_target(shared_datasets):
    dataset = load("machine_cpu", target="erp")
    assert (dataset.target_name, dataset.input_names[-1], len(dataset.input_names)) == ("ERP", "PRP", 7)


def test_replacing_the_cards_drop_list_is_not_silent(shared_datasets):
    dataset = load("machine_cpu", drop=["vendor", "model"])
    assert "ERP" in dataset.input_names
    assert "'ERP' became inputs" in dataset.warnings[0]


def test_keys_beside_a_card_override_its_own(shared_datasets):
    assert load("autompg", missing="impute").rows == 398
    assert load("abalone", text=["sex"]).levels == {0: ("F", "I", "M")}
    renamed = load("abalone", columns=list("abcdefghi"))
    assert (renamed.target_name, renamed.fingerprint) == ("i", load_card("abalone").fingerprint)


def test_a_card_takes_a_test_file(tmp_path):
    (tmp_path / "new.txt").write_text("50 1 25.5 90 180 100 50 4 4.5 85 140\n")
    dataset = load("diabetes", test_path=str(tmp_path / "new.txt"))
    assert (dataset.rows, dataset.fixed_test_rows, dataset.target[-1]) == (443, 1, 140)


def test_sinc_has_noisy_training_rows_and_clean_test_rows():
    dataset = load("sinc")
    noise = dataset.target - np.sinc(dataset.inputs[:, 0] / np.pi)
    assert dataset.fixed_test_rows == 5000
    assert np.abs(noise[5000:]).max() < 1e-6
    assert np.abs(noise[:5000]).max() == pytest.approx(0.2, abs=1e-3)
    assert noise[:5000].std() == pytest.approx(0.4 / np.sqrt(12), rel=0.03)


def test_mackey_glass_follows_its_equation_and_has_the_papers_lags():
    dataset = load("mackey_glass")
    series = dataset.target
    for column, lag in zip(dataset.inputs.T, (50, 56, 62, 68), strict=True):
        np.testing.assert_array_equal(column[lag:], series[:-lag])
    delayed = series / (1 + series**10)
    following = (1.9 * series[17:-1] + 0.2 * (delayed[1:-17] + delayed[:-18])) / 2.1
    np.testing.assert_allclose(series[18:], following, atol=1e-5)


def test_narma10_follows_its_equation():
    dataset = load("narma10")
    u, y = dataset.inputs[:, 1], dataset.target  # a row holds u(t) and y(t + 1)
    sums = np.convolve(y, np.ones(10), "valid")[:-1]
    following = 0.3 * y[9:-1] + 0.05 * y[9:-1] * sums + 1.5 * u[1:-9] * u[10:] + 0.1
    np.testing.assert_allclose(y[10:], following, atol=1e-8)
    assert (u.min(), u.max()) == pytest.approx((0, 0.5), abs=1e-3)
