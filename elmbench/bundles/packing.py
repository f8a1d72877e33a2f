"""`bundle`: gathering a run, its config and the user's files."""

import json
import re
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

import elmbench
from elmbench.bundles.archive import BUNDLE, BUNDLE_VERSION, CONFIG, INDEX, RUN, STUDY, write_archive
from elmbench.bundles.configs import Config, config_text, with_parts_renamed
from elmbench.bundles.data import write_datasets, write_splits
from elmbench.bundles.original import Original
from elmbench.bundles.results import refuse_absolute_paths, with_new_names, write_results
from elmbench.data.file_names import printable
from elmbench.data.sources.data_cards import load_card
from elmbench.errors import ResultsError
from elmbench.experiment.code_files import code_files, library_versions
from elmbench.experiment.load import Experiment
from elmbench.experiment.user_code import FileCode
from elmbench.files import check_output, safe_name
from elmbench.results.folder import PUBLISHED
from elmbench.results.inputs import experiment_inputs, run_inputs
from elmbench.results.own_files import experiment_parts
from elmbench.results.run import Run
from elmbench.runner.planning import make_plan
from elmbench.shipped import shipped_tables


class _UserCode:
    """The files of an experiment's parts, and their places in a bundle.

    Files below the config keep their paths. Every other folder gets a number, since names may repeat.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.files: dict[str, Path] = {}
        self.imports: set[str] = set()
        self.references: dict[str, str] = {}
        """How the bundle's config names each part that lives in a file."""
        self._base = experiment.base
        self._numbers: dict[Path, int] = {}
        for part in experiment_parts(experiment):
            found, code = code_files(part.code), part.code
            assert found, "a config in a file can name nothing in a script"
            self.imports |= found.imports
            if found.folder:
                # What is named as a module must stand beside the config to be imported.
                place = self._place(found.folder) if isinstance(code, FileCode) else PurePosixPath()
                names = {file: self._add(file, found.folder, place) for file in found.files}
                if isinstance(code, FileCode):
                    self.references[part.name] = f"{names[code.path]}:{code.name}"

    def _place(self, folder: Path) -> PurePosixPath:
        folder = folder.resolve()
        if folder.is_relative_to(self._base):
            return PurePosixPath(folder.relative_to(self._base).as_posix())
        return PurePosixPath(f"elsewhere-{self._numbers.setdefault(folder, len(self._numbers) + 1)}")

    def _add(self, file: Path, folder: Path, place: PurePosixPath) -> str:
        name = re.sub(r"[\\:]", "_", printable(str(place / file.relative_to(folder).as_posix())))
        if not self.files.setdefault(name, file).samefile(file) or f"{STUDY}/{name}" == CONFIG:
            raise ResultsError(f"{file}: a bundle would have two files called {name}. Rename this one.")
        return name


def _published_key(run: Run) -> Config:
    if not run.published:
        return {}
    name = run.manifest.config["published"]
    return {"published": name if name in shipped_tables() else f"../{RUN}/{PUBLISHED}"}


def _index(run: Run, libraries: dict[str, str]) -> dict[str, Any]:
    cards = (load_card(info.card) for info in run.manifest.datasets if info.card)
    return {
        "format_version": BUNDLE_VERSION,
        "elmbench": elmbench.__version__,
        "environments": run.manifest.environments,
        "libraries": libraries,
        "cards": {
            card.name: {
                "file": card.file,
                "sha256": list(dict.fromkeys(source.sha256 for source in card.sources)),
                "fingerprint": card.fingerprint,
            }
            for card in cards
        },
    }


def _check_unchanged(original: Original, experiment: Experiment) -> None:
    if not (experiment.data_files or experiment_parts(experiment)):
        return
    then = original.run.manifest
    # Asked for one data set, it reads the user's files too, and takes the other cards from `then`.
    now = make_plan(experiment, then, [then.cells[0].dataset], ()).manifest([])
    if changes := original.changed_files(experiment, now):
        raise ResultsError(
            "\n".join(changes) + "\nA bundle of these would not give the run's records. Put the files back "
            "as they were, or run the config again."
        )


def write_bundle(
    path: Path, out: Path | None = None, config_folder: Path | None = None, force: bool = False
) -> tuple[Path, list[str]]:
    """Put a run, its config and the user's code and data into one zip file.

    Args:
        path: A results folder.
        out: The file to write. Default: NAME.zip.
        config_folder: Where the config was, if the results folder cannot tell.
        force: Replace a file at `out` that is not a bundle.

    Returns:
        The bundle's path, and the names in it of the user's data and code.
    """
    original = Original.of_folder(path, config_folder)
    run = original.run
    out = out or Path(f"{safe_name(run.manifest.name)}.zip")
    experiment = original.experiment()
    inputs = [*run_inputs(run), *experiment_inputs(experiment)]
    check_output(out, BUNDLE, inputs, force)
    _check_unchanged(original, experiment)
    code = _UserCode(experiment)
    # A label, a table's layout or a published row may also name a part by its path.
    paths = {old: new for old, new in code.references.items() if ".py:" in old.lower()}
    config = with_new_names(with_parts_renamed(original.config, code.references), paths) | _published_key(run)
    refuse_absolute_paths(config["models"])
    index = _index(run, original.own.libraries or library_versions(code.imports))
    with (
        tempfile.TemporaryDirectory(prefix="elmbench-") as data,
        tempfile.TemporaryDirectory(prefix="elmbench-") as results,
    ):
        config = write_datasets(experiment, config, Path(data))
        paths |= write_splits(experiment, Path(data))
        config["protocol"] = with_new_names(config["protocol"], paths)
        write_results(run, config, paths, Path(results))
        own_files = {file.name: file for file in sorted(Path(data).iterdir())} | code.files
        contents: dict[str, Path | bytes] = {
            INDEX: json.dumps(index, indent=1).encode(),
            CONFIG: config_text(config).encode(),
            **{f"{STUDY}/{name}": file for name, file in own_files.items()},
            **{f"{RUN}/{file.name}": file for file in sorted(Path(results).iterdir())},
        }
        write_archive(out, contents, inputs)
    return out, list(own_files)
