import numpy as np
import pytest

from elmbench.errors import ConfigError
from elmbench.report.criterion import criterion_of
from elmbench.report.figures.plot import Plot, narrowed
from elmbench.report.figures.sweeps import sweep_charts
from elmbench.results.frames import export_frame
from tests.helpers import run_here, write_data
from tests.report.made_up import command, made_up_run, with_entries

NAME = "_$\\bad{<b>$"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plot")
    config = {
        "repetitions": 3,
        "datasets": [{"name": "d", "path": str(write_data(folder / "d.csv"))}],
        "protocol": {"subsample": [1, 0.5, 10]},
        "models": [
            {"model": "ridge-elm", "neurons": [8, 2, 4], "C": [1, 100]},
            {"model": "rvfl", "neurons": 3, "C": [1, 2], "select": "loo"},
        ],
        "table": {"metric": "rmse", "stat": "mean", "names": {"ridge-elm": NAME, "d": "Dee"}},
    }
    return run_here(config, folder / "run")


def chart(run, x, y=None, where=(), **asked):
    return Plot(run, criterion_of(run, **asked), narrowed(run, (), (), where)).chart(x, y)


def means(run, by, query, column="test_rmse"):
    return export_frame(run).query(f"model == 'ridge-elm' and {query}").groupby(by)[column].mean()


def test_a_curve_follows_the_table_and_a_model_without_the_key_is_level(run):
    figure = chart(run, "C", where=["neurons=4", "neurons=3", "subsample=1"]).figure
    (axes,) = figure.axes
    expected = means(run, "C", "neurons == 4 and subsample == 1")
    np.testing.assert_allclose(axes.lines[0].get_xydata(), expected.reset_index().astype(float))
    assert len(set(axes.lines[1].get_ydata())) == 1
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [f"{NAME} (neurons=4)", "rvfl"]
    assert axes.get_title() == "Dee (subsample=1)"


def test_a_learning_curve_goes_by_rows_whether_shares_or_counts_were_given(run):
    (axes,) = chart(run, "subsample", where=["neurons=8", "C=1"], units="original").figure.axes
    expected = means(run, "subsample", "neurons == 8 and C == 1", "test_rmse_original")
    np.testing.assert_allclose(axes.lines[0].get_xydata().T, [[10, 20, 40], expected.loc[[10, 0.5, 1]]])


@pytest.mark.parametrize(("metric", "best"), [("rmse", np.argmin), ("r2", np.argmax)])
def test_a_heat_map_holds_the_grid_and_frames_its_best(run, metric, best):
    axes = chart(run, "neurons", "C", ["subsample=1"], metric=metric).figure.axes[0]
    expected = means(run, ["C", "neurons"], "subsample == 1", f"test_{metric}").to_numpy().reshape(2, 3)
    np.testing.assert_allclose(axes.collections[0].get_array(), expected)
    assert axes.patches[0].get_xy() == (best(expected) % 3 - 0.5, best(expected) // 3 - 0.5)


def test_error_against_time_marks_tuning(run):
    figure = chart(run, "seconds", where=["subsample=1"]).figure
    rows = export_frame(run).query("model == 'rvfl' and subsample == 1")
    np.testing.assert_allclose(figure.axes[0].lines[-1].get_xydata(), [rows[["seconds", "test_rmse"]].mean()])
    assert figure.legends[0].get_texts()[-1].get_text() == "rvfl §"


@pytest.mark.parametrize(("recorded", "last"), [({}, 30), ({"evaluations": 120}, 120)])
def test_convergence_goes_by_evaluations(recorded, last):
    run = made_up_run({"d": {"m": [1.0]}}, options={"m": ("m", {"population": 10})})
    run = with_entries(run, lambda entry: {"curves": {"fitness": [3.0, 2.0, 1.0]}, **recorded})
    (line,) = chart(run, "evaluations").figure.axes[0].lines
    assert line.get_xydata().tolist() == [[last / 3, 3], [2 * last / 3, 2], [last, 1]]


def test_the_report_draws_what_the_grids_call_for(run):
    names = [one.name for one in sweep_charts(run, criterion_of(run))]
    assert names == ["learning-curve", "map-neurons-C", "error-against-time"]


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("PNG", b"\x89PNG"), ("svg", b"<?xml")])
def test_the_suffix_picks_the_format(run, tmp_path, suffix, start):
    out = tmp_path / "new" / f"figure.{suffix}"
    assert command("plot", run.path, "--x", "C", "--where", "subsample=1", "--out", out) == f"{out}\n"
    assert out.read_bytes().startswith(start)
    if suffix == "svg":
        assert "<b>" not in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--x nuerons", "Did you mean 'neurons'"),
        ("--x activation", "one value"),
        ("--x C --model rvfl", "table --chosen"),
        ("--x C --y C", "both C"),
        ("--x seconds --y C", "heat map"),
        ("--x evaluations", "no model here is a search"),
        ("--x C --where neurons=5", "here neurons is 2, 3, 4, 8"),
        ("--x C --out f.jpg", r"\.pdf, \.png or \.svg"),
    ],
)
def test_a_wrong_request_says_what_to_do(run, tmp_path, options, words):
    with pytest.raises(ConfigError, match=words):
        command("plot", run.path, "--out", tmp_path / "f.pdf", *options.split())
    assert not list(tmp_path.iterdir())
