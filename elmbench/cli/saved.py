"""`elmbench fit` and `elmbench predict`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import Debug, Force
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
from elmbench.errors import ConfigError, RunError

logger = logging.getLogger(__name__)
USUAL_LEVEL = 0.95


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
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Fit one model to all the rows of a data file, and save it."""
    from elmbench.data.load import load_dataset
    from elmbench.data.wording import counted
    from elmbench.experiment.overrides import parse_settings
    from elmbench.files import check_output
    from elmbench.protocol.checks import check_magnitudes
    from elmbench.results.inputs import experiment_inputs, run_inputs
    from elmbench.results.run import one_run
    from elmbench.runner.progress import share_bar
    from elmbench.saved.choice import named_model, studied_model
    from elmbench.saved.file import SAVED_MODEL, save_model
    from elmbench.saved.fitting import fit_model
    from elmbench.saved.rows import rows_notice, subsampled

    read = with_flags(read, classes, time)
    if not out.parent.is_dir():
        raise ConfigError(f"--out {out}: give a file in a folder that exists")
    entry = card_or_file_entry(data, target, drop, missing, read)
    overrides = parse_settings(settings or []) | ({} if seed is None else {"seed": seed})
    run = one_run(study) if study else None
    experiment, variant = (
        studied_model(run, model, entry, overrides) if run else named_model(model, entry, overrides)
    )
    inputs = experiment_inputs(experiment)
    check_output(out, SAVED_MODEL, [*inputs, *(run_inputs(run) if run else [])], force)
    dataset = load_dataset(experiment.datasets[0], Path.cwd())
    check_magnitudes(data, dataset)
    for warning in dataset.warnings:
        logger.warning("%s", warning)
    dataset = subsampled(dataset, experiment)
    with share_bar() as progress:
        saved = fit_model(experiment, variant, dataset, progress)
    needs_trust = save_model(saved, out, inputs)
    extent = f"{counted(len(dataset.input_names), 'input')} on {counted(dataset.rows, 'row')}"
    logger.info("%s predicts %r from %s. It is saved in %s.", variant.label, dataset.target_name, extent, out)
    if notice := rows_notice(saved.fitted):
        logger.info("%s", notice)
    if needs_trust:
        logger.info("The file holds a pickle, so `elmbench predict` will need --trust.")


def predict(
    file: Annotated[Path, Argument(help="A model that `elmbench fit` saved.")],
    new: Annotated[str, Argument(help="A data file with the model's input columns.")],
    level: Annotated[float | None, Option(metavar="SHARE", help="Of the intervals. Default: 0.95.")] = None,
    trust: Annotated[
        bool, Option("--trust", help="Open a file that holds a pickle or code, and so run that.")
    ] = False,
    read: Read = None,
    debug: Debug = False,
) -> None:
    """Print a saved model's predictions for new rows as CSV, with intervals where it has them."""
    if level is not None and not 0 < level < 1:
        raise ConfigError(f"--level should lie between 0 and 1, such as 0.9; found {level:g}")
    from elmbench.data.file_names import located
    from elmbench.data.new_rows import read_new_rows
    from elmbench.data.spec import DataSpec
    from elmbench.experiment.user_code import error_line
    from elmbench.report.tables.escape import csv_text
    from elmbench.saved.file import load_model

    model = load_model(file, trust)
    spec = DataSpec.model_validate(data_entry(new, None, None, None, read))
    rows = read_new_rows(located(str(spec.path), Path()), model.reading, spec)
    for warning in rows.warnings:
        logger.warning("%s", warning)
    try:
        frame = model.predict(rows, level or USUAL_LEVEL)
    except Exception as error:
        raise RunError(f"{file}: the model failed on {new}: {error_line(error)}") from error
    if level is not None and "low" not in frame:
        logger.warning("%s gives no intervals, so --level changes nothing", model.about["model"])
    print(csv_text(frame), end="")
