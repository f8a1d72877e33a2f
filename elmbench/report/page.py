"""The HTML report: one page that needs no other file."""

import base64
import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import jinja2
import yaml

import elmbench
from elmbench.errors import ConfigError
from elmbench.files import write_atomically
from elmbench.report.compare.comparison import Comparison, compare_models
from elmbench.report.compare.display import pair_method, pair_tables, rank_tables
from elmbench.report.figures.agreement import agreement_charts
from elmbench.report.figures.coverage import coverage_charts
from elmbench.report.figures.gallery import Gallery
from elmbench.report.figures.ranks import rank_charts
from elmbench.report.figures.searches import search_charts
from elmbench.report.figures.selection import selection_charts
from elmbench.report.figures.sizes import size_charts
from elmbench.report.figures.spread import spread_charts
from elmbench.report.figures.style import Chart
from elmbench.report.overview import extent, leaders_table, provenance_tables
from elmbench.report.tables.layouts import run_tables
from elmbench.report.verify.display import claims_table, headline, summary_table, values_tables
from elmbench.report.verify.verification import Verification, verify_runs
from elmbench.results.run import Run, named_runs

logger = logging.getLogger(__name__)


def _run_charts(comparison: Comparison) -> Iterator[Chart]:
    run, metric = comparison.run, comparison.metric
    yield from rank_charts(comparison)
    yield from size_charts(run, metric)
    yield from spread_charts(run, metric)
    yield from search_charts(run)
    yield from coverage_charts(run)


def _run_section(name: str, run: Run, gallery: Gallery) -> dict[str, Any]:
    shown = run.manifest.name if name == "." else name
    logger.info("Drawing the figures of %s", run.path)
    comparison = compare_models(run)
    return {
        "name": shown,
        "extent": extent(run),
        "leaders": leaders_table(run, comparison.metric),
        "tables": run_tables(run),
        "ranks": rank_tables(comparison),
        "pairs": pair_tables(comparison),
        "pair_method": pair_method(comparison),
        "pictures": gallery.draw(_run_charts(comparison), "" if name == "." else name),
        "provenance": provenance_tables(run),
        "config": yaml.safe_dump(
            run.manifest.config, sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
    }


def _paper_section(one: Verification) -> dict[str, Any]:
    section = {
        "title": one.title,
        "claims": claims_table(one),
        "findings": one.claims,
        "cautions": one.cautions,
    }
    if one.verdicts is None:
        return section
    return section | {
        "headline": headline(one.verdicts, one.match.paper),
        "summary": summary_table(one, one.verdicts),
        "each_value": values_tables(one, one.verdicts),
    }


def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template("report.html")


def write_report(path: Path, out: Path) -> Path:
    """Returns the page's path. The figures' files go beside it."""
    runs = named_runs(path)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"--out {out}: cannot be made a folder: {error.strerror}") from None
    gallery, verifications = Gallery(out), verify_runs(runs)
    across_runs = chain(*map(agreement_charts, verifications), selection_charts(runs.values()))
    html = _template().render(
        version=elmbench.__version__,
        papers=list(map(_paper_section, verifications)),
        pictures=gallery.draw(across_runs),
        runs=[_run_section(name, run, gallery) for name, run in runs.items()],
    )
    write_atomically(out / "index.html", html.encode(errors="replace"))
    return out / "index.html"
