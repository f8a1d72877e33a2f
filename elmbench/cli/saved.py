"""`elmbench fit` and `elmbench predict`."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Force, Jobs, Level, checked_level
from elmbench.cli.reading import (
    Classes,
    Drop,
    Missing,
    Read,
    Target,
    Time,
    card_or_file_entry,
    data_entry,
    with_flags,
)
from elmbench.errors import ConfigError, ElmbenchError, RunError

logger = logging.getLogger(__name__)


def fit(
    data: Annotated[str, Argument(help="A data file, or a data card's name.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where the model is saved.")],
    model: Annotated[
        str | None,
        Option(
            metavar="NAME", help="A model, file.py:Class, or with --from a label. Default: stacked-committee."
        ),
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="An option of the model. Repeatable.")
    ] = None,
    study: Annotated[
        Path | None,
        Option("--from", metavar="RUN", help="Take the model and the columns' roles from this study."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Default: 0, or the study's.")] = None,
    target: Target = None,
    classes: Classes = False,
    time: Time = None,
    drop: Drop = None,
    missing: Missing = None,
    read: Read = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page with pictures.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print what it says of the model as JSON.")] = False,
    jobs: Jobs = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Fit one model to a table, say how good it is, and save it.

    Example: elmbench fit homes.xlsx --target price --out price.elm
    """
    from elmbench.data.wording import counted
    from elmbench.experiment.overrides import parse_settings
    from elmbench.files import check_output
    from elmbench.fitting.api import fit_model, training_data
    from elmbench.fitting.choice import named_model, studied_model
    from elmbench.fitting.disclosure import rows_notice
    from elmbench.report.tables.escape import one_line
    from elmbench.results.inputs import experiment_inputs, run_inputs
    from elmbench.results.run import one_run
    from elmbench.saved.file import SAVED_MODEL
    from elmbench.saved.model import save_model

    if not out.parent.is_dir():
        raise ConfigError(f"--out {out}: give a file in a folder that exists")
    entry = card_or_file_entry(data, target, drop, missing, with_flags(read, classes, time))
    overrides = parse_settings(settings or []) | ({} if seed is None else {"seed": seed})
    run = one_run(study) if study else None
    experiment, variant = (
        studied_model(run, model, entry, overrides) if run else named_model(model, entry, overrides)
    )
    inputs = experiment_inputs(experiment)
    protected = [*inputs, *(run_inputs(run) if run else [])]
    check_output(out, SAVED_MODEL, protected, force)
    if report:
        from elmbench.fitting.page import write_page
        from elmbench.report.page import REPORT

        if report.resolve() == out.resolve():
            raise ConfigError(f"--report and --out are both {out}. Give the page another name.")
        check_output(report, REPORT, protected, force)
    dataset = training_data(experiment)
    saved, fitting = fit_model(experiment, variant, dataset, jobs, progress=True)
    needs_trust, card = save_model(saved, out, inputs), saved.card
    assert card
    print(json.dumps(card.as_json()) if as_json else "\n".join(map(one_line, card.sentences())))
    extent = f"{counted(len(dataset.input_names), 'input')} on {counted(dataset.rows, 'row')}"
    logger.info("%s predicts %r from %s. It is saved in %s.", variant.label, dataset.target_name, extent, out)
    if notice := rows_notice(saved.fitted):
        logger.info("%s", notice)
    if needs_trust:
        logger.info("The file holds a pickle, so `elmbench predict` will need --trust.")
    if report:
        write_page(report, fitting, saved, list(inputs))


def predict(
    file: Annotated[Path, Argument(help="A model that `elmbench fit` saved.")],
    new: Annotated[str, Argument(help="A data file with the model's input columns.")],
    level: Level = None,
    threshold: Annotated[
        float | None, Option(metavar="P", help="Predict the positive class from this probability on.")
    ] = None,
    why: Annotated[bool, Option("--why", help="Add what each input does to each prediction.")] = False,
    keep: Annotated[
        list[str] | None, Option(metavar="COL", help="Copy this column to the output. Repeatable.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the CSV here, and not to the terminal.")
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Open a file that holds a pickle or code, and so run that.")
    ] = False,
    read: Read = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Print a saved model's predictions for new rows as CSV.

    Example: elmbench predict price.elm new.xlsx --keep id --out prices.csv
    """
    share = checked_level(level)
    from elmbench.data.assemble.new_rows import read_new_rows
    from elmbench.data.file_names import located
    from elmbench.data.spec import DataSpec
    from elmbench.data.wording import counted
    from elmbench.experiment.user_code import error_line
    from elmbench.files import check_output, write_atomically
    from elmbench.protocol.evaluation.metrics import METRICS
    from elmbench.report.tables.escape import csv_text
    from elmbench.saved.model import load_model

    spec = DataSpec.model_validate(data_entry(new, None, None, None, read))
    path = located(str(spec.path), Path())
    if out:
        check_output(out, None, [file, path], force)
    model = load_model(file, trust)
    rows = read_new_rows(path, model.reading, spec)
    try:
        answers = model.answers(rows, share, keep or (), threshold, why)
    except ElmbenchError:
        raise
    except Exception as error:
        raise RunError(f"{file}: the model failed on {new}: {error_line(error)}") from error
    if level is not None and "low" not in answers.frame:
        logger.warning("%s gives no intervals, so --level changes nothing", model.about["model"])
    text = csv_text(answers.frame, digits=answers.digits)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, text.encode(), [path])
    else:
        print(text, end="", flush=True)
    if answers.scores:
        titles = {name: "coverage" if name == "coverage" else METRICS[name].title for name in answers.scores}
        scores = ", ".join(f"{titles[name]} {value:.4g}" for name, value in answers.scores.items())
        logger.info("On the %s with a target: %s.", counted(answers.scored_rows, "row"), scores)
