"""`bundle`: gathering a run, its config and the user's files."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

import elmbench
from elmbench.bundles.archive import BUNDLE, BUNDLE_VERSION, CONFIG, INDEX, RUN, STUDY, write_archive
from elmbench.bundles.configs import Config, config_text, with_parts_renamed
from elmbench.bundles.original import Original
from elmbench.data.cards import load_card
from elmbench.data.file_names import printable
from elmbench.errors import ResultsError
from elmbench.experiment.code_files import code_files, library_versions
from elmbench.experiment.load import Experiment
from elmbench.experiment.user_code import FileCode
from elmbench.files import check_output, safe_name
from elmbench.report.tables.files import table_files
from elmbench.results.folder import PUBLISHED as COPY
from elmbench.results.inputs import data_files, experiment_inputs, run_inputs
from elmbench.results.manifest import MANIFEST
from elmbench.results.own_files import experiment_parts
from elmbench.results.records import PACKED_RECORDS, RECORDS, decode_record, read_lines
from elmbench.results.run import Run
from elmbench.runner.study import prepare_study
from elmbench.shipped import shipped_tables


class _StudyFiles:
    """Files below the config keep their paths. Every other folder gets a number, since names may repeat."""

    def __init__(self, base: Path) -> None:
        self.base = base
        self.files: dict[str, Path] = {}
        self.imports: set[str] = set()
        self._numbers: dict[Path, int] = {}

    def _place(self, folder: Path) -> PurePosixPath:
        folder = folder.resolve()
        if folder.is_relative_to(self.base):
            return PurePosixPath(folder.relative_to(self.base).as_posix())
        return PurePosixPath(f"elsewhere-{self._numbers.setdefault(folder, len(self._numbers) + 1)}")

    def _add(self, file: Path, folder: Path, place: PurePosixPath) -> str:
        name = re.sub(r"[\\:]", "_", printable(str(place / file.relative_to(folder).as_posix())))
        if not self.files.setdefault(name, file).samefile(file) or f"{STUDY}/{name}" == CONFIG:
            raise ResultsError(f"{file}: a bundle would have two files called {name}. Rename this one.")
        return name

    def add_data(self, experiment: Experiment, config: Config) -> Config:
        """Returns the config with the bundle's paths, as `add_code` does."""
        files = data_files(experiment).items()
        names = {given: self._add(file, file.parent, self._place(file.parent)) for given, file in files}
        entries = [
            entry | {key: names[str(entry[key])] for key in ("path", "test_path") if entry.get(key)}
            for entry in config["datasets"]
        ]
        return config | {"datasets": entries}

    def add_code(self, experiment: Experiment, config: Config) -> Config:
        references = {}
        for part in experiment_parts(experiment):
            found, code = code_files(part.code), part.code
            assert found, "a config in a file can name nothing in a script"
            self.imports |= found.imports
            if found.folder:
                # What is named as a module must stand beside the config to be imported.
                place = self._place(found.folder) if isinstance(code, FileCode) else PurePosixPath()
                names = {file: self._add(file, found.folder, place) for file in found.files}
                if isinstance(code, FileCode):
                    references[part.name] = f"{names[code.path]}:{code.name}"
        return with_parts_renamed(config, references)


def _run_files(run: Run) -> dict[str, Path | bytes]:
    paths = [path for name in (PACKED_RECORDS, RECORDS) if (path := run.path / name).is_file()]
    lines = (
        line.rstrip(b"\r\n") + b"\n" for path in paths for line in read_lines(path) if decode_record(line)
    )
    files: dict[str, Path | bytes] = {MANIFEST: run.manifest.to_bytes(), RECORDS: b"".join(lines)}
    files |= {name: text.encode() for name, text in table_files(run).items()}
    if run.manifest.config.get("published") and (run.path / COPY).is_file():
        files[COPY] = run.path / COPY
    return files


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
    if not (data_files(experiment) or experiment_parts(experiment)):
        return
    then = original.run.manifest
    # Asked for one data set, it reads the user's files too, and takes the other cards from `then`.
    now = prepare_study(experiment, then, [then.cells[0].dataset], ()).manifest([])
    if changes := original.changed_files(experiment, now):
        raise ResultsError(
            "\n".join(changes) + "\nA bundle of these would not give the run's records. Put the files back "
            "as they were, or run the config again."
        )


def write_bundle(
    path: Path, out: Path | None = None, config_folder: Path | None = None, force: bool = False
) -> tuple[Path, list[str]]:
    """Returns the bundle, and the names in it of the user's files."""
    original = Original.of_folder(path, config_folder)
    run = original.run
    out = out or Path(f"{safe_name(run.manifest.name)}.zip")
    experiment = original.experiment()
    inputs = [*run_inputs(run), *experiment_inputs(experiment)]
    check_output(out, BUNDLE, inputs, force)
    _check_unchanged(original, experiment)
    study, of_run = _StudyFiles(original.base), _run_files(run)
    config = study.add_code(experiment, study.add_data(experiment, original.config))
    if COPY in of_run:
        name = run.manifest.config["published"]
        config["published"] = name if name in shipped_tables() else f"../{RUN}/{COPY}"
    index = _index(run, original.own.libraries or library_versions(study.imports))
    contents: dict[str, Path | bytes] = {
        INDEX: json.dumps(index, indent=1).encode(),
        CONFIG: config_text(config).encode(),
    }
    contents |= {f"{STUDY}/{name}": file for name, file in study.files.items()}
    write_archive(out, contents | {f"{RUN}/{name}": content for name, content in of_run.items()}, inputs)
    return out, list(study.files)
