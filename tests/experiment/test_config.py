import textwrap

import pytest

from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.experiment.overrides import parse_settings
from elmbench.experiment.yaml_source import MAX_BYTES
from elmbench.shipped import shipped_files

BASIC = "datasets: [diabetes]\nmodels:\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, *settings, encoding="utf-8"):
        (tmp_path / "study.yaml").write_bytes(textwrap.dedent(text).encode(encoding))
        return load_experiment("study.yaml", parse_settings(list(settings)))

    return load


@pytest.fixture
def problems(load):
    def problems(*arguments):
        with pytest.raises(ConfigError) as error:
            load(*arguments)
        return str(error.value).splitlines()

    return problems


def options(experiment, name):
    return [variant.model.options().get(name) for variant in experiment.variants]


def test_every_problem_comes_at_once_with_its_place_and_a_suggestion(problems):
    found = problems("""\
        repetitons: 3
        datasets: [housng]
        protocol: {scale: standrd}
        models:
          - model: elm
            nuerons: 20
          - {model: bayes-comittee}
          - {model: elm, neurons: [20, -1], datasets: [wine]}
        """)
    expected = [
        ("1:1", "Did you mean 'repetitions'?"),
        ("2:12", "Did you mean 'housing'?"),
        ("3:19", "'standard', 'minmax' or 'none'"),
        ("6:5", "unknown option 'nuerons' for elm. Did you mean 'neurons'?"),
        ("7:13", "Did you mean 'bayes-committee'?"),
        ("8:32", "neurons should be greater than or equal to 1; found -1"),
        ("8:48", "'wine' is not one of this config's datasets"),
    ]
    for line, (place, text) in zip(found, expected, strict=True):
        assert line.startswith(f"study.yaml:{place}: ")
        assert text in line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs the keys"),
        ("models: [elm]", "at least one of datasets"),
        (BASIC + "  - {model: elm}\nmodels: []", "study.yaml:4:1: 'models' is already set on line 2"),
        (BASIC + "\t- elm", "Indent with spaces"),
        (BASIC + "  - {model: elm", "not valid YAML"),
        (BASIC + "  - elm\n---\nseed: 1", "second document"),
        (BASIC + "  - {model: elm, neurons: 10:50:5}", "found '10:50:5'"),
        (BASIC + "  - {model: elm, neurons: true}", "cannot be true or false"),
        (BASIC + "  - {model: elm, neurons: 2.5}", "integer"),
        (BASIC + "  - {model: elm, neurons: []}", "empty list"),
        (BASIC + "  - {model: elm, bias: .nan}", "finite"),
        (BASIC + "  - {model: elm, neurons: {from: 1, to: 9, step: 0}}", "never gets"),
        (BASIC + "  - {model: elm, neurons: {from: 1, to: 9, stpe: 2}}", "Did you mean 'step'?"),
        (BASIC + "  - {model: elm, neurons: {from: 1, to: 1e300}}", "limit for a grid"),
        (BASIC + "  - {model: ls-committee, neurons: &a {from: 1, to: 999}, members: *a}", "998,001 points"),
        (BASIC + "  - {model: [elm, elm-bip], label: mine}", "already stands for elm"),
        (BASIC + "  - {model: best-member, select: cv}", "looks at the test set"),
        (BASIC + "  - {model: elm, select: train}", "'cv', 'validation', 'loo' or 'test'"),
        (BASIC + "  - {model: bayes-committee, prior_mean: [[1, 2]]}", "2 values for 100 members"),
        (BASIC + "  - {model: anhna-de, min_neurons: 200}", "above max_neurons"),
        (BASIC + "  - !!python/object/apply:print [1]", "is not allowed"),
        (BASIC + "  - {neurons: 5}", "needs the key 'model'"),
        (BASIC + "  - elm\nprotocol: {train: 1.5}", "share between 0 and 1"),
        (BASIC + "  - elm\nprotocol: {input_range: [1, 0]}", "[low, high]"),
        (BASIC + "  - elm\nprotocol: 3", "protocol must be keys"),
        (BASIC + "  - elm\ntable: {columns: membrs}", "study.yaml:4:18: no model here has the option"),
        ("datasets: [diabetes, diabetes]\nmodels: [elm]", "two data sets"),
        ("a: &a [*a]", "alias"),
        ("a: " + "[" * 3000 + "]" * 3000, "nested"),
        ("#" * (MAX_BYTES + 1), "KB at most"),
        ("```yaml\n" + BASIC, "Remove the ``` lines"),
        ("a: \0", "not text"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_wrong_config_names_its_cause(problems, text, message):
    found = problems(text)
    assert message in "\n".join(found)
    assert all(line.startswith("study.yaml") for line in found)


def test_aliases_cannot_expand_without_bound(problems):
    levels = [f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]" for i in range(12)]
    assert "passes 100,000 values" in problems("\n".join(["a0: &a0 [x]", *levels]))[0]


def test_yaml_traps_are_read_as_people_mean_them(load):
    experiment = load("""\
        name: 2024-13-45
        save_predictions: yes
        datasets: [{path: a.csv, drop: [No, on]}]
        models:
          - &base {model: bayes-committee, alpha: 1e-3, neurons: 020}
          - {<<: *base, neurons: "30"}
          - {model: "sklearn.linear_model:Ridge", params: {fit_intercept: no, max_iter: None}}
        """)
    assert (experiment.settings.name, experiment.settings.save_predictions) == ("2024-13-45", True)
    assert (experiment.datasets[0].name, experiment.datasets[0].drop) == ("a", ("No", "on"))
    assert options(experiment, "alpha") == [0.001, 0.001, None]
    assert options(experiment, "neurons") == [20, 30, None]
    assert experiment.variants[2].model.options() == {"fit_intercept": False, "max_iter": None}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_end_is_read(load, encoding, newline):
    text = "name: étude\ndatasets: diabetes\nmodels:\n  - elm\n".replace("\n", newline)
    assert load(text, encoding=encoding).settings.name == "étude"


def test_no_break_spaces_from_a_web_page_are_spaces(load):
    text = BASIC + "  - model: elm\n    neurons: 7"
    assert options(load(text.replace(" ", "\u00a0")), "neurons") == [7]


def test_lists_and_ranges_make_a_grid_and_a_nested_list_is_one_value(load):
    experiment = load(f"""{BASIC}
      - {{model: elm, bias: {{from: 0.1, to: 0.3, step: 0.1}}, neurons: [5, 6]}}
      - {{model: "sklearn.neural_network:MLPRegressor", params: {{hidden_layer_sizes: [[50, 50]]}}}}
    """)
    assert options(experiment, "bias") == [0.1, 0.1, 0.2, 0.2, 0.3, 0.3, None]
    assert options(experiment, "hidden_layer_sizes")[-1] == [50, 50]


def test_set_reaches_keys_and_only_the_models_that_have_the_option(load):
    text = BASIC + "  - {model: [elm, anhna-de]}\n  - {model: 'sklearn.svm:SVR', params: {C: [1, 2]}}"
    experiment = load(text, "generations=3", "C=5", "protocol.train=0.7", "scale=none", "table.digits=5")
    by_kind = {variant.kind: variant.model.options() for variant in experiment.variants}
    assert by_kind["anhna-de"]["generations"] == 3
    assert "generations" not in by_kind["elm"]
    assert by_kind["sklearn.svm:SVR"] == {"C": 5}
    assert (experiment.protocol.train, experiment.protocol.scale) == (0.7, "none")
    assert experiment.layouts[0].digits == 5


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("nerons=3", "--set nerons: no key or model option of this config is called 'nerons'. Did you mean"),
        ("neurons=many", "--set neurons: neurons should be"),
        ("neurons", "write KEY=VALUE"),
        ("models.5.neurons=3", "no such place"),
        ("protocol.trian=3", "--set protocol.trian: unknown key 'trian'"),
    ],
)
def test_a_wrong_setting_is_blamed_on_the_command_line(problems, setting, message):
    assert message in problems(BASIC + "  - elm", setting)[0]


@pytest.mark.parametrize("name", shipped_files("configs"))
def test_shipped_configs_load_from_any_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_experiment(name).settings.name == name


def test_the_two_anhna_configs_differ_only_in_select_on():
    published = load_experiment("anhna", {"select_on": "validation", "name": "anhna_holdout"})
    assert published.resolved == load_experiment("anhna_holdout").resolved
    assert any(variant.model.looks_at_test for variant in load_experiment("anhna").variants)


def test_the_order_of_settings_does_not_matter(load):
    settings = ["select_folds=3", "select=cv", "neurons=[3,4]", "models=[elm]", "protocol={train: 0.3}"]
    experiment = load("datasets: [{name: diabetes, train: 99}]\nmodels: [ridge]", *settings)
    assert options(experiment, "select_from") == [{"neurons": [3, 4]}]
    assert options(experiment, "select_folds") == [3]
    assert experiment.protocol_for(experiment.datasets[0]).train == 0.3


def test_a_train_size_that_cannot_apply_is_not_passed_over_in_silence(load, caplog):
    load(BASIC + "  - elm", "folds=3", "train=0.9")
    assert "folds decides the split, not train" in caplog.text


def test_new_data_files_keep_the_papers_baselines_and_distinct_names():
    files = [{"name": "data", "path": f"/{folder}/data.csv"} for folder in "ab"]
    experiment = load_experiment("anhna", data=files)
    assert [entry.name for entry in experiment.datasets] == ["a-data.csv", "b-data.csv"]
    assert [variant.label for variant in experiment.variants_for("a-data.csv")][3:] == ["elm", "elm-bip"]
    assert "gp-ard" not in [
        v.label for v in load_experiment("leaderboard", data=files[:1]).variants_for("data")
    ]


def test_a_setting_for_one_model_of_an_entry_keeps_the_order_of_all(load):
    experiment = load(BASIC + "  - {model: [elm, anhna-de, elm-bip]}\n  - ridge", "generations=3")
    assert [variant.kind for variant in experiment.variants] == ["elm", "anhna-de", "elm-bip", "ridge"]
    assert options(experiment, "generations") == [None, 3, None, None]


def test_problems_keep_their_place_when_a_setting_splits_an_entry(problems):
    text = BASIC + "  - {model: [anhna-de, elm, elm-bpi]}\n  - {model: elm, neurons: 0}"
    found = problems(text, "generations=3")
    assert [line.split(": ")[0] for line in found] == ["study.yaml:3:29", "study.yaml:4:27"]


def test_entries_keep_their_place_and_number_when_new_data_removes_one(tmp_path):
    path, data = tmp_path / "study.yaml", [{"name": "mine", "path": "mine.csv"}]
    path.write_text(
        "datasets: [diabetes, add10]\nmodels:\n"
        "  - {model: elm, datasets: [diabetes]}\n"
        "  - {model: elm, datasets: [add10]}\n"
        "  - {model: elm-bip, neurons: 0}\n"
    )
    with pytest.raises(ConfigError, match=r"study.yaml:5:31: neurons"):
        load_experiment(path, data=data)
    assert options(load_experiment(path, {"models.2.neurons": 7}, data), "neurons") == [100, 7]
