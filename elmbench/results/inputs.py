"""The files that a study reads, which no command may write over."""

from pathlib import Path

from elmbench.data.file_names import files_named, located
from elmbench.data.sources.data_cards import is_card_name, load_card
from elmbench.data.sources.environment import cache_folder, data_folders
from elmbench.experiment.code_files import code_files
from elmbench.experiment.load import Experiment
from elmbench.results.folder import results_files
from elmbench.results.own_files import experiment_parts, read_own_files
from elmbench.results.run import Run


def _card_files(names: list[str | None]) -> list[Path]:
    """Return where the files of these cards may lie, and those of the cards that they are made from."""
    cards = [load_card(name) for name in names if is_card_name(name)]
    cards += [load_card(name) for card in cards for name in card.made_from]
    files = [file for card in cards for file in (card.file, card.test_file)]
    return [folder / file for file in files if file for folder in (*data_folders(), cache_folder())]


def experiment_inputs(experiment: Experiment) -> list[Path]:
    """The config, data, code and published table of an experiment. Some of the paths may not exist."""
    code = filter(None, (code_files(part.code) for part in experiment_parts(experiment)))
    published = experiment.settings.published
    return [
        *([experiment.source] if experiment.source else []),
        *experiment.data_files.values(),
        *_card_files([entry.card_name for entry in experiment.datasets]),
        *(file for found in code for file in found.files),
        *([located(published, experiment.base)] if published else []),
    ]


def run_inputs(run: Run) -> list[Path]:
    """The files of a results folder, and those that it was computed from. No code of the user's is run."""
    own = read_own_files(run.path)
    base = own.base(run.path) or Path()
    names = [info.entry.get(key) for info in run.manifest.datasets for key in ("path", "test_path")]
    names += [own.config_file, run.manifest.config.get("published")]
    names += [info.protocol.get("splits") for info in run.manifest.datasets]
    for part in own.parts.values():
        folder = part.import_from or Path(str(part.reference).rpartition(":")[0]).parent
        names += [str(Path(folder, name)) for name in part.checksums]
    return [
        *results_files(run.path),
        *(located(file, base) for name in names if name for file in files_named(name, base)),
        *_card_files([info.card for info in run.manifest.datasets]),
    ]
