"""A finished run joined again to its config and the user's files, and what has changed among them."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from elmbench.bundles.archive import CONFIG, RUN, STUDY, unpack
from elmbench.bundles.configs import Config, config_as_run, with_parts_renamed
from elmbench.data.wording import listed, shown
from elmbench.errors import ConfigError, ResultsError
from elmbench.experiment.code_files import code_files
from elmbench.experiment.load import Experiment, load_experiment
from elmbench.experiment.yaml_source import read_document
from elmbench.models.registry import MODELS
from elmbench.results.manifest import CellInfo, Manifest
from elmbench.results.migrations import with_paper_intervals
from elmbench.results.own_files import OwnFiles, checksums, experiment_parts, read_own_files
from elmbench.results.run import Run, one_run


@dataclass(frozen=True)
class Original:
    """A run that is to be bundled or rerun, with the config that computes it again."""

    run: Run
    config: Config
    base: Path
    """The folder that the config's paths are relative to."""
    own: OwnFiles
    advice: str = ""
    """What to do if a file is not found."""

    @classmethod
    def of_folder(cls, path: Path, config_folder: Path | None) -> "Original":
        """Open the results folder `path`. `config_folder` replaces the one that it has noted."""
        run = one_run(path)
        own = read_own_files(run.path)
        _refuse_scripts(run, own)
        if (base := own.base(run.path)) is None:
            base = Path()
            advice = f"{run.path} does not say where its config was, as no folder of an earlier release does."
        else:
            advice = f"{run.path} needs the files that it was run with. Put them back, or if they have moved:"
        advice += (
            " Give --config-folder DIR, or run the config into this folder again, which notes its place."
        )
        base = (config_folder or base).resolve()
        folders = (
            str((base / part.import_from).resolve()) for part in own.parts.values() if part.import_from
        )
        sys.path += [folder for folder in folders if folder not in sys.path]
        references = {name: part.reference for name, part in own.parts.items() if part.reference}
        return cls(run, with_parts_renamed(config_as_run(run.manifest), references), base, own, advice)

    @classmethod
    def of_bundle(cls, path: Path, folder: Path) -> "Original":
        """Unpack the bundle `path` into `folder`, and open it there."""
        libraries = unpack(path, folder).get("libraries") or {}
        config = read_document(folder / CONFIG).data
        config.pop("published", None)
        run = Run.open(folder / RUN)
        # The manifest also says how an earlier release did what its config had no key for.
        config["protocol"] = run.manifest.config["protocol"] | (config.get("protocol") or {})
        then, now = (
            any("intervals" in entry for entry in one["models"]) for one in (config, run.manifest.config)
        )
        if now and not then:
            config["models"] = with_paper_intervals(config["models"])
        return cls(run, config, folder / STUDY, OwnFiles(libraries=libraries))

    def experiment(self, config: Config | None = None) -> Experiment:
        """Load the run's config, or `config` in its place. This runs the user's code."""
        try:
            experiment = load_experiment(config or self.config, base=self.base)
        except ConfigError as error:
            raise ConfigError(f"{error}\n{self.advice}".strip()) from None
        if gone := [path for path in experiment.data_files.values() if not path.is_file()]:
            raise ConfigError(f"there is no file {listed(gone)}.\n{self.advice}".strip())
        return experiment

    def changed_files(self, experiment: Experiment, now: Manifest) -> list[str]:
        """A sentence for each file that has changed. `now` is the manifest that `experiment` gives today."""
        then = self.run.manifest
        if [cell.dataset for cell in then.cells] != [cell.dataset for cell in now.cells]:
            raise ResultsError(f"the config of {then.name} no longer gives the cells that it was run with.")
        data = dict(_changed_data(experiment, then, now))
        code = dict.fromkeys(self._changed_code(experiment)) or _stale_parts(experiment, then, now, data)
        return [*data.values(), *code]

    def _changed_code(self, experiment: Experiment) -> Iterator[str]:
        noted = {part.reference: part.checksums for part in self.own.parts.values()}
        for part in experiment_parts(experiment):
            if (found := code_files(part.code)) and found.folder:
                today = checksums(found)
                for name, checksum in noted.get(part.name, {}).items():
                    if today.get(name) != checksum and (name in today or not (found.folder / name).exists()):
                        what = "has changed" if name in today else "is gone"
                        yield f"{shown(found.folder / name)} {what} since the run."


def _refuse_scripts(run: Run, own: OwnFiles) -> None:
    names = [name for name, part in own.parts.items() if part.reference is None]
    kinds = {cell.kind for cell in run.manifest.cells} - MODELS.keys() - own.parts.keys()
    if names := names + sorted(kind for kind in kinds if ":" not in kind):
        raise ResultsError(
            f"{run.path}: {listed(names)} came from a script or a notebook, and no file is known to hold the "
            f"code. Put it in a file, name it in the config as file.py:{names[0].rpartition(':')[2]}, "
            "and run that again."
        )


def _changed_data(experiment: Experiment, then: Manifest, now: Manifest) -> Iterator[tuple[str, str]]:
    for entry, old, new in zip(experiment.datasets, then.datasets, now.datasets, strict=True):
        if old.fingerprint and new.fingerprint and old.fingerprint != new.fingerprint:
            files = " or ".join(filter(None, (entry.path, entry.test_path))) or entry.name
            yield entry.name, f"The data in {files} has changed since the run."
        elif old.fingerprint and experiment.own_splits and old.split.identity != new.split.identity:
            yield (
                entry.name,
                f"The splits of {entry.name} in {experiment.own_splits} have changed since the run.",
            )


def _names_in(cell: CellInfo) -> str:
    return f"{cell.kind} {cell.options}"


def _stale_parts(
    experiment: Experiment, then: Manifest, now: Manifest, changed: Mapping[str, str]
) -> list[str]:
    """Find changed code by the cells' keys, which hash it. A folder of an early release has no checksums."""
    stale = [
        _names_in(new)
        for old, new in zip(then.cells, now.cells, strict=True)
        if old.key and new.key and old.key != new.key and new.dataset not in changed
    ]
    keys = {metric.key for metric in then.metrics}
    stale += [metric.part.name for metric in experiment.metrics if metric.part and metric.key not in keys]
    return [
        f"{part.name}, or a module that it imports, has changed since the run."
        for part in experiment_parts(experiment)
        if any(part.name in text for text in stale) and (found := code_files(part.code)) and found.folder
    ]
