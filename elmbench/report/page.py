"""The HTML report: one page that needs no other file."""

import base64
import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2
import yaml

import elmbench
from elmbench.errors import check_names
from elmbench.files import FileKind, check_output, holds, write_atomically
from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.display import conclusion_table, pair_method, pair_tables, rank_tables
from elmbench.report.compare.findings import conclusion
from elmbench.report.compare.ranking_tables import MOST_ENTRANTS, all_pairs_tables
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import ALPHA
from elmbench.report.compare.summary import summary_table
from elmbench.report.compare.tunings import tuning_tables
from elmbench.report.criterion import criterion_of
from elmbench.report.figures.agreement import agreement_charts
from elmbench.report.figures.classes import class_charts
from elmbench.report.figures.coverage import coverage_charts
from elmbench.report.figures.forecasts import forecast_charts
from elmbench.report.figures.gallery import FIGURE, Gallery, make_folder
from elmbench.report.figures.held_out import held_out_charts
from elmbench.report.figures.ranks import rank_charts
from elmbench.report.figures.searches import search_charts
from elmbench.report.figures.spread import spread_charts
from elmbench.report.figures.style import Chart
from elmbench.report.figures.sweeps import size_charts, sweep_charts
from elmbench.report.figures.tunings import tuning_charts
from elmbench.report.filters import model_names
from elmbench.report.learnt import learnt_tables
from elmbench.report.overview import extent, leaders_table, provenance_tables
from elmbench.report.tables.chosen import commonest_table, edge_warnings, find_choices
from elmbench.report.tables.layouts import run_tables
from elmbench.report.tables.quotes import criterion_for_quotes
from elmbench.report.tables.table import Table
from elmbench.report.verify.display import claims_table, headline, values_tables
from elmbench.report.verify.display import summary_table as verdicts_table
from elmbench.report.verify.verification import Verification, verify_runs
from elmbench.results.inputs import run_inputs
from elmbench.results.run import Run, named_runs

logger = logging.getLogger(__name__)
_MANY_DATASETS = 12  # beyond these, whatever has a row or a column for each is folded away
REPORT = FileKind("a report that elmbench wrote", partial(holds, rb": elmbench report</title>"))


def _run_charts(comparison: Comparison) -> Iterator[Chart]:
    run, criterion = comparison.run, comparison.criterion
    yield from sweep_charts(run, criterion)
    yield from search_charts(run)
    yield from coverage_charts(run)
    yield from class_charts(run, criterion)
    yield from forecast_charts(run, criterion)
    yield from size_charts(run, criterion)
    yield from spread_charts(run, criterion.metric)


def _comparison(run: Run, baseline: str | None, alpha: float, asked: Mapping[str, Any]) -> Comparison:
    """Of several runs, one that lacks the baseline or the metric keeps its own."""
    if (metric := asked.get("metric")) and not {metric, metric.lower()} & run.metrics.keys():
        asked = {**asked, "metric": None}
    name = criterion_of(run, asked.get("metric")).metric.name
    criterion = criterion_for_quotes(run, {**asked, "metric": name})
    return Comparison(run, criterion, baseline if baseline in model_names(run.cells) else None, alpha=alpha)


def _chosen(run: Run) -> list[Table]:
    if not (choices := find_choices(run.cells)):
        return []
    return [replace(commonest_table(run, choices), cautions=edge_warnings(run, choices))]


def _summary(standings: Standings, comparison: Comparison) -> dict[str, Any]:
    is_long = len(standings.cells) > _MANY_DATASETS and len(standings.entrants) > 1
    return {
        "scenario": standings.scenario_name,
        "conclusion": conclusion(standings),
        "by_model": replace(conclusion_table(standings, MOST_ENTRANTS), title="") if is_long else None,
        "tunings": tuning_tables(standings),
        "table": summary_table(standings, comparison.cells),
    }


def _run_section(name: str, comparison: Comparison, gallery: Gallery) -> dict[str, Any]:
    run, prefix = comparison.run, "" if name == "." else name
    logger.info("Drawing the figures of %s", run.path)
    has_grids = any(entrant.is_grid for one in comparison.standings for entrant in one.entrants)
    return {
        "name": run.manifest.name if name == "." else name,
        "extent": extent(run),
        "has_many_datasets": len(run.manifest.datasets) > _MANY_DATASETS,
        "summaries": [_summary(one, comparison) for one in comparison.standings],
        "leading_pictures": gallery.add(chain(tuning_charts(comparison), rank_charts(comparison)), prefix),
        "leaders": leaders_table(run, comparison.criterion) if has_grids else None,
        "tables": run_tables(run, {"reported": True}),
        "learnt": [*_chosen(run), *learnt_tables(run)],
        "ranks": rank_tables(comparison),
        "all_pairs": [table for one in comparison.standings for table in all_pairs_tables(one)],
        "pairs": pair_tables(comparison),
        "pair_method": pair_method(comparison),
        "pictures": gallery.add(_run_charts(comparison), prefix),
        "provenance": provenance_tables(run),
        "config": yaml.safe_dump(
            run.manifest.config, sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
    }


def _paper_section(one: Verification) -> dict[str, Any]:
    section = {
        "title": one.title,
        "is_judged": one.is_judged or bool(one.claims),
        "claims": claims_table(one),
        "findings": one.claims,
        "cautions": one.cautions,
    }
    if one.verdicts is None:
        return section
    return section | {
        "headline": headline(one.verdicts, one.match.paper.table),
        "summary": verdicts_table(one, one.verdicts),
        "each_value": values_tables(one, one.verdicts),
    }


def template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template(name)


def write_report(
    path: Path,
    out: Path,
    baseline: str | None = None,
    force: bool = False,
    alpha: float = ALPHA,
    **asked: Any,
) -> Path:
    """Write the page with its figures beside it, and return its path. `asked` are `metric` and `stat`."""
    runs, page = named_runs(path), out / "index.html"
    inputs = [file for run in runs.values() for file in run_inputs(run)]
    check_output(page, REPORT, inputs, force)
    if baseline is not None:
        check_names(
            "--baseline", [baseline], model_names(cell for run in runs.values() for cell in run.cells)
        )
    if metric := asked.get("metric"):
        known = [name for run in runs.values() for name in run.metrics]
        check_names("--metric", [metric if metric in known else metric.lower()], known)
    comparisons = {name: _comparison(run, baseline, alpha, asked) for name, run in runs.items()}
    verifications = verify_runs(runs)
    gallery = Gallery(out, partial(check_output, kind=FIGURE, inputs=inputs, force=force))
    pictures = gallery.add(chain(*map(agreement_charts, verifications), held_out_charts(runs.values())))
    sections = [_run_section(name, comparison, gallery) for name, comparison in comparisons.items()]
    html = template("report.html").render(
        version=elmbench.__version__,
        papers=list(map(_paper_section, verifications)),
        pictures=pictures,
        runs=sections,
    )
    make_folder(out)
    write_atomically(page, html.encode(errors="replace"))
    gallery.write()
    return page
