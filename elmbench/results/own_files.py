"""own-files.json: how a results folder finds the user's code and data again. Its paths are all relative."""

import hashlib
import json
import os
from pathlib import Path

from pydantic import BaseModel

from elmbench.data.file_names import located
from elmbench.errors import ResultsError
from elmbench.experiment.code_files import CodeFiles, code_files, library_versions
from elmbench.experiment.load import Experiment
from elmbench.experiment.user_code import FileCode, ModuleCode
from elmbench.parts import Part, parts_in

OWN_FILES = "own-files.json"


class PartInfo(BaseModel):
    reference: str | None = None
    """How a config names it from any working folder. None if it lived only in a script."""
    import_from: str | None = None
    """For a module that is not installed: the folder that holds it, from the config's."""
    checksums: dict[str, str] = {}
    """The SHA-256 of its file and of the neighbours that it imports."""


class OwnFiles(BaseModel):
    config_folder: str | None = None
    """The path from the results folder to the folder of its config."""
    config_file: str | None = None
    """The name of the config's file, if it had one."""
    parts: dict[str, PartInfo] = {}
    """The user's classes and functions, by their names in the run's config."""
    libraries: dict[str, str] = {}
    """The versions of the libraries that the parts import."""

    def base(self, folder: Path) -> Path | None:
        """The folder that the config's paths start from, given the results folder. None if unknown."""
        return None if self.config_folder is None else folder.resolve() / self.config_folder

    def to_text(self) -> str:
        """The file's content. Pydantic's own JSON would refuse a folder's name that is not UTF-8."""
        return json.dumps(self.model_dump(), indent=1) + "\n"


def experiment_parts(experiment: Experiment) -> list[Part]:
    """The user's classes and functions that an experiment names, each once."""
    holders = [*(variant.model for variant in experiment.variants), *(m.part for m in experiment.metrics)]
    return list(dict.fromkeys(parts_in(holders)))


def checksums(found: CodeFiles) -> dict[str, str]:
    return {
        Path(os.path.relpath(file, found.folder)).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in found.files
    }


def _relative_path(start: Path, end: Path) -> str | None:
    try:
        return Path(os.path.relpath(end.resolve(), start.resolve())).as_posix()
    except ValueError:  # on another drive
        return None


def _part_info(part: Part, found: CodeFiles, base: Path) -> PartInfo:
    code, way = part.code, found.folder and _relative_path(base, found.folder)
    if isinstance(code, ModuleCode):
        return PartInfo(reference=f"{code.module}:{code.name}", import_from=way, checksums=checksums(found))
    assert isinstance(code, FileCode)
    names_its_file = part.name.rpartition(":")[0].strip().lower().endswith(".py")
    reference = (
        f"{Path(way, code.path.name).as_posix()}:{code.name}" if way and not names_its_file else part.name
    )
    return PartInfo(reference=reference, checksums=checksums(found))


def own_files_of(experiment: Experiment, folder: Path) -> OwnFiles | None:
    """What `folder` should note of the user's files. None if the config has only cards and built-in parts."""
    found = {part: code_files(part.code) for part in experiment_parts(experiment)}
    published = experiment.settings.published
    has_files = bool(experiment.data_files or (published and located(published, experiment.base).is_file()))
    if not found and not has_files:
        return None
    has_files |= any(files and files.folder for files in found.values())
    return OwnFiles(
        config_folder=_relative_path(folder, experiment.base) if has_files else None,
        config_file=experiment.source.name if has_files and experiment.source else None,
        parts={
            part.name: _part_info(part, files, experiment.base) if files else PartInfo()
            for part, files in found.items()
        },
        libraries=library_versions(name for files in found.values() if files for name in files.imports),
    )


def read_own_files(folder: Path) -> OwnFiles:
    path = folder / OWN_FILES
    try:
        return OwnFiles.model_validate(json.loads(path.read_bytes())) if path.is_file() else OwnFiles()
    except ValueError:
        raise ResultsError(f"{path} is damaged. Running the config again writes it anew.") from None
