import errno
import os
import re
from html.parser import HTMLParser

import matplotlib
import numpy as np
import pytest

from elmbench.errors import ConfigError
from elmbench.report.criterion import criterion_of
from elmbench.report.figures import fonts
from elmbench.report.figures.gallery import Gallery
from elmbench.report.figures.ranks import rank_charts
from elmbench.report.figures.spread import spread_charts
from elmbench.report.figures.sweeps import size_charts
from elmbench.report.page import write_report
from tests.helpers import cli, compared, run_here
from tests.report.made_up import (
    FORMULA,
    MARKUP,
    ROOT,
    command,
    made_up_run,
    saved,
    with_entries,
    with_manifest,
)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.sections, self.text = set(), [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.sections += [dict(attributes)["id"]] if tag == "section" else []

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """The folder that holds the run, and the report three folders down."""
    top = tmp_path_factory.mktemp("awkward")
    run_here(ROOT / "checks" / "awkward.yaml", top / "run")
    assert cli("report", top / "run", "--out", top / "a/b/out").stdout.strip().endswith("index.html")
    return top


def test_the_page_needs_no_other_file_and_starts_with_the_summary(awkward):
    page = Page(awkward / "a/b/out/index.html")
    assert page.sections == ["summary", "tables", "statistics", "figures", "provenance"]
    assert all(link.startswith(("#", "data:image/png;base64,")) for link in page.links)
    assert not re.search(r"url\(|@import", page.text) and str(awkward) not in page.text


def test_labels_stay_text(awkward):
    page = Page(awkward / "a/b/out/index.html")
    assert MARKUP in page.text and FORMULA in page.text and "<script>alert(1)</script>" in page.text
    assert not page.tags & {"b", "i", "script"}


def test_each_figure_is_a_pdf_and_a_png_inside_the_folder(awkward):
    files = [path for path in awkward.rglob("*") if path.is_file() and path.parent.name != "run"]
    assert {path.parent for path in files} == {awkward / "a/b/out"}
    pngs, pdfs = (
        {p.stem for p in files if p.read_bytes().startswith(magic)} for magic in (b"\x89PNG", b"%PDF")
    )
    assert pngs == pdfs
    kinds = {"active", "convergence", "coverage", "curve", "error", "errors", "map", "sizes", "test"}
    assert {stem.split("-")[0] for stem in pngs} == kinds


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ({"d": {"a": [0.5]}}, "1 data set, 1 model, 1 cell, 1 repetition; complete."),
        ({"d": {"a": [np.nan, None]}}, "1 fit failed, 1 fit not run yet."),
        ({"d": {"a": [None]}}, "There are no results to draw."),
        ({"d": {"a": [0.0], "b": [0.0]}, "e": {"a": [1e30], "b": [np.nan]}}, "b failed on e in 1 fit: broke"),
    ],
)
def test_a_sparse_run_gets_a_report(tmp_path, errors, words):
    assert words in Page(write_report(saved(made_up_run(errors), tmp_path / "run"), tmp_path / "out")).text


def test_a_papers_run_gets_its_verdicts(tmp_path):
    models = [{"model": "bayes-committee", "neurons": 20, "members": 20}]
    run_here({"repetitions": 2, "datasets": ["add10"], "models": models}, tmp_path / "run")
    page = Page(write_report(tmp_path / "run", tmp_path / "out"))
    assert "verdicts" in page.sections and "314 not run" in page.text and "Too few repetitions" in page.text
    assert (tmp_path / "out" / "published-bayes_committee.pdf").is_file()


def test_a_file_cannot_be_the_folder(tmp_path):
    folder = saved(made_up_run({"d": {"a": [0.5]}}), tmp_path / "run")
    with pytest.raises(ConfigError, match="--out"):
        write_report(folder, folder / "run.json")


def test_names_that_collide_get_a_file_each_whatever_the_users_settings(tmp_path):
    run = made_up_run({"a/b": {"$\\bad{$": [1.0]}, "A b": {"m": [1.0]}})
    with matplotlib.rc_context({"text.usetex": True, "text.latex.preamble": r"\undefined"}):
        draw_spreads(run, tmp_path)
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["errors-A_b-2.png", "errors-a_b.png"]


@pytest.mark.parametrize(("fallbacks", "boxes"), [((), 1), (("Not Installed", "STIXGeneral"), 0)])
def test_a_rare_character_gets_another_font_or_one_warning(tmp_path, monkeypatch, caplog, fallbacks, boxes):
    monkeypatch.setattr(fonts, "FALLBACKS", fallbacks)  # matplotlib ships STIX, so every machine has it
    errors = {"\N{MATHEMATICAL SCRIPT CAPITAL A}": [1.0]}
    draw_spreads(made_up_run({"d": errors, "e": errors}), tmp_path)
    assert caplog.text.count("no font here has '\N{MATHEMATICAL SCRIPT CAPITAL A}'") == boxes
    assert (b"STIXGeneral" in (tmp_path / "errors-d.pdf").read_bytes()) == (not boxes)


def draw_spreads(run, folder):
    gallery = Gallery(folder)
    gallery.add(spread_charts(run, run.metric("mae")))
    gallery.write()


def test_a_blown_up_r2_flattens_nothing():
    run = made_up_run({"d": {"a": [0.5], "b": [30.0]}})
    (chart,) = spread_charts(run, run.metric("r2"))
    assert chart.figure.axes[0].get_xscale() == "symlog"
    assert chart.figure.axes[0].get_xlim()[0] < 1 - 30**2


@pytest.mark.parametrize(("peak", "scale"), [(0.6, "linear"), (500, "log")])
def test_sizes_plot_the_medians_and_a_blow_up_flattens_nothing(peak, scale):
    errors = {"small": [0.4, 0.5, 0.9], "large": [peak] * 3}
    options = {"large": ("_elm", {"neurons": 80}), "small": ("_elm", {"neurons": 20})}
    run = made_up_run({"d": errors}, options=options)
    (chart,) = size_charts(run, criterion_of(run))
    (axes,) = chart.figure.axes
    assert axes.lines[0].get_xydata().tolist() == [[20, 0.5], [80, peak]]
    assert axes.get_yscale() == scale
    assert [text.get_text() for text in chart.figure.legends[0].get_texts()] == ["_elm"]


@pytest.mark.parametrize(("datasets", "bars"), [(8, [[1, 2], [2, 3]]), (12, [])])
def test_the_diagram_joins_only_models_that_do_not_differ(datasets, bars):
    run = made_up_run({f"d{number}": {"c": [3.0], "a": [1.0], "b": [2.0]} for number in range(datasets)})
    (chart,) = rank_charts(compared(run))
    (axes,) = chart.figure.axes
    assert [list(line.get_xdata()) for line in axes.lines if line.get_linewidth() == 3] == bars
    assert axes.texts[0].get_text() == "a  1.00"


def test_no_diagram_is_drawn_whose_critical_difference_passes_its_axis():
    run = made_up_run({name: {"c": [3.0], "a": [1.0], "b": [2.0]} for name in "de"})
    assert list(rank_charts(compared(run))) == []


def test_the_page_leads_with_the_summary_against_the_baseline_of_each_run_that_has_it(tmp_path):
    for name, label in (("one", "b"), ("two", "c")):
        saved(made_up_run({one: {"a": [1.0], label: [2.0]} for one in "de"}), tmp_path / "runs" / name)
    command("report", tmp_path / "runs", "--out", tmp_path / "out", "--baseline", "b")
    text = Page(tmp_path / "out" / "index.html").text
    assert (
        text.index("loses against b.") < text.index("against a, the best by rank") < text.index("Train MAE")
    )
    with pytest.raises(ConfigError, match="--baseline"):
        write_report(tmp_path / "runs", tmp_path / "out", "nobody")


def test_the_page_shows_member_weights_and_importance(tmp_path):
    run = made_up_run({"d": {"m": [0.2, 0.4]}})
    run = with_entries(
        run,
        lambda e: {
            "member_weights": {MARKUP: e["test_mae"]},
            "importance": [0.01, 0.99 - e["test_mae"], e["test_mae"]],
        },
    )
    run = with_manifest(
        run, datasets=[run.dataset("d").model_copy(update={"input_names": ["x", "<i>y", "z"]})]
    )
    text = Page(write_report(saved(run, tmp_path / "run"), tmp_path / "out")).text
    assert "<i>y 69%; z 30%; 1 other 1%" in text and re.search(rf"{re.escape(MARKUP)}\s+d0\.30\s", text)


def test_a_full_disk_names_the_file(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = saved(made_up_run({"d": {"a": [0.5]}}), tmp_path / "run")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(OSError, match=r"index\.html"):
        write_report(folder, tmp_path / "out")
