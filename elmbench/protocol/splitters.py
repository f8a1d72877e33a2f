"""The ways to divide a data set into training and test rows. A new way is a subclass of `Splitter`."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from elmbench.arrays import Indices
from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.numerics.partitions import Division, divide, folds, forward_folds
from elmbench.protocol.copies import kept_together
from elmbench.protocol.rules import SMALL_FOLD, Protocol
from elmbench.protocol.split_file import read_splits, splits_file
from elmbench.protocol.targets import target_kind
from elmbench.seeds import Streams, stable_hash

logger = logging.getLogger(__name__)


def repetition_streams(seed: int, dataset: Dataset, repetition: int) -> Streams:
    """A data set enters by its row count alone: renaming it, or editing a column, keeps its splits."""
    return Streams((seed, dataset.rows, repetition))


@dataclass(frozen=True, eq=False)
class Splitter(ABC):
    """Gives the rows of each repetition on one data set, and says what readers must know of them."""

    name: str
    """The data set's name, for messages."""
    dataset: Dataset
    protocol: Protocol
    seed: int
    base: Path
    """The folder that the protocol's paths are relative to."""

    @abstractmethod
    def divide(self, repetition: int) -> Division:
        """The training rows and the test rows, each in file order. Repetitions count from 1."""

    @abstractmethod
    def check(self) -> None:
        """Raise ConfigError if the data set cannot be split in this way."""

    @property
    @abstractmethod
    def training_rows(self) -> int:
        """The size of the largest training set. Whole groups can only come near it."""

    @property
    def folds(self) -> int:
        """How many repetitions make one round of cross-validation."""
        return 1

    @property
    def period(self) -> int | None:
        """After how many repetitions the same splits come again, or None if they never do."""
        return None if self.protocol.resample and self.protocol.shuffle else self.folds

    @property
    def ordered(self) -> bool:
        """Whether the rows are a sequence, so that a model's own held-out rows must come last too."""
        return self.protocol.ordered

    @cached_property
    def groups(self) -> Indices | None:
        """Rows with the same code stay on one side, of a model's own splits too."""
        return kept_together(self.dataset, self.protocol)

    @property
    def pooled(self) -> bool:
        """Whether the folds are so small that the test rows of a round are scored together."""
        return False

    @property
    def gap(self) -> int:
        """How many rows before a test stretch are not fitted, since their targets are not yet known."""
        return self.dataset.series.horizon - 1 if self.dataset.series else 0

    @property
    def consecutive(self) -> bool:
        """Whether the test rows of each split follow those of the one before."""
        return False

    @property
    def fixed_repetitions(self) -> int | None:
        """How many repetitions it takes whatever the config asks for, if it decides that."""
        return None

    @property
    def captions(self) -> list[str]:
        """Notes for a table. `{datasets}` stands for the names of the data sets that share the note."""
        if self.period is None:
            return []
        if self.period > self.folds:
            return [f"The same {self.period} splits come round again and again."]
        return [f"All repetitions use {'the same folds' if self.folds > 1 else 'one split'}."]

    @property
    def identity(self) -> dict[str, Any]:
        """What decides the splits, beyond the data, the seed and the protocol. It enters cells' keys."""
        return {"copies": "together"} if self._has_copies else {}

    @property
    def _has_copies(self) -> bool:
        return self.groups is not None and self.dataset.groups is None and not self.ordered

    @property
    def most_repetitions(self) -> int | None:
        """How many repetitions it has splits for, or None if there is no end to them."""
        return None

    def repetitions(self, asked: int) -> int:
        """Return how many repetitions are run, where the config comes to `asked`."""
        return self.fixed_repetitions or min(asked, self.most_repetitions or asked)

    def round_of(self, repetition: int) -> int:
        """Which draw of the rows a repetition uses, counted from 1."""
        turn = (repetition - 1) % self.period if self.period else repetition - 1
        return turn // self.folds + 1

    def streams(self, repetition: int) -> Streams:
        return repetition_streams(self.seed, self.dataset, repetition)


class _Drawn(Splitter):
    """Splits that elmbench makes itself, of whole groups."""

    @property
    def captions(self) -> list[str]:
        copies = (
            ["In {datasets}, copies of a row stay on one side of each split."] if self._has_copies else []
        )
        return [*super().captions, *copies]

    @property
    def _strata(self) -> Indices | None:
        return target_kind(self.dataset).strata(self.dataset.target)

    def _rng(self, repetition: int) -> np.random.Generator | None:
        return None if self.ordered else self.streams(self.round_of(repetition)).rng("split")

    @cached_property
    def _group_sizes(self) -> Indices:
        """In ascending order. Without groups, each row is one."""
        if self.groups is None:
            return np.ones(self.dataset.rows, np.intp)
        return np.sort(np.unique(self.groups, return_counts=True)[1])

    def _check_groups(self, parts: int, smaller_side: int) -> None:
        count, largest = len(self._group_sizes), self._group_sizes[-1]
        noun = "different rows" if self._has_copies else "rows" if self.groups is None else "groups"
        if count < parts:
            advice = ". `copies: anywhere` lets copies of a row part." if self._has_copies else ""
            raise ConfigError(f"{self.name} has {count} {noun}: too few for {parts} parts{advice}")
        if self.groups is not None and largest > smaller_side > 0:
            logger.warning(
                "%s: %s %d of the %d rows, so a split may be far from the size asked for. "
                "`elmbench export --splits` shows each.",
                self.name,
                "copies of one row are" if self._has_copies else "one group holds",
                largest,
                self.dataset.rows,
            )


class Holdout(_Drawn):
    """`train` rows, drawn at random or the first, and the rest to test."""

    def divide(self, repetition: int) -> Division:
        return divide(self.dataset.rows, self.training_rows, self.groups, self._rng(repetition), self._strata)

    def check(self) -> None:
        rows, train = self.dataset.rows, self.training_rows
        self._check_groups(2, min(train, rows - train))
        if not 2 <= train < rows:
            raise ConfigError(
                f"{self.name} has {rows} rows, and 'train: {self.protocol.train}' must leave "
                "at least 2 to train on and 1 to test"
            )

    @property
    def training_rows(self) -> int:
        train = self.protocol.train
        # A share is rounded up, so training takes the odd row.
        lead = (
            self.dataset.series.lead if self.dataset.series else 0
        )  # these count, though they give only lags
        return (
            train if isinstance(train, int) else math.ceil(round(train * (self.dataset.rows + lead), 6))
        ) - lead


class RollingOrigins(Holdout):
    """For rows in order: consecutive stretches after `train`, each tested by a fit to all earlier rows."""

    @cached_property
    def _stretches(self) -> list[Indices]:
        later = divide(self.dataset.rows, super().training_rows, self.groups, None)[1]
        units = later if self.groups is None else self.groups[later]
        return [
            later[np.isin(units, own)] for own in np.array_split(np.unique(units), self.fixed_repetitions)
        ]

    def divide(self, repetition: int) -> Division:
        test = self._stretches[(repetition - 1) % self.fixed_repetitions]
        return np.arange(test[0]), test

    def check(self) -> None:
        Holdout(self.name, self.dataset, self.protocol, self.seed, self.base).check()
        if self.groups is not None and (np.diff(self.groups) < 0).any():
            raise ConfigError(f"{self.name}: origins need the rows of each group to follow one another")
        if not len(self._stretches[-1]):
            rows = sum(map(len, self._stretches))
            raise ConfigError(
                f"{self.name} has {rows} rows after `train`: too few for {self.protocol.origins} origins"
            )

    @property
    def training_rows(self) -> int:
        return int(self._stretches[-1][0])

    @property
    def fixed_repetitions(self) -> int:
        return self.protocol.origins or 1

    @property
    def period(self) -> int:
        return self.fixed_repetitions

    @property
    def consecutive(self) -> bool:
        return True

    @property
    def captions(self) -> list[str]:
        return ["Each repetition tests the next stretch of rows, by a fit to all the rows before it."]


class KFold(_Drawn):
    """Repeated K-fold cross-validation, in which each fold is a repetition."""

    def divide(self, repetition: int) -> Division:
        each = folds(self.dataset.rows, self.folds, self.groups, self._rng(repetition), self._strata)
        return each[(repetition - 1) % self.folds]

    def check(self) -> None:
        self._check_groups(self._parts, self.dataset.rows // 2)

    @property
    def _parts(self) -> int:
        return self.folds

    @property
    def training_rows(self) -> int:
        return self.dataset.rows - self.dataset.rows // self._parts

    @property
    def folds(self) -> int:
        return self.protocol.splits_per_repetition

    @property
    def pooled(self) -> bool:
        fewest = self._group_sizes[: len(self._group_sizes) // self._parts].sum()
        return bool(min(fewest, self.protocol.max_test or fewest) < SMALL_FOLD)


class ForwardFolds(KFold):
    """For rows in order: of K + 1 stretches, each after the first is tested by a fit to all before it."""

    def divide(self, repetition: int) -> Division:
        return forward_folds(self.dataset.rows, self.folds, self.groups)[(repetition - 1) % self.folds]

    def check(self) -> None:
        super().check()
        if self.groups is not None and (back := np.flatnonzero(np.diff(self.groups) < 0)).size:
            raise ConfigError(
                f"{self.dataset.place(back[0] + 1)}: an earlier group comes back here, so folds cannot keep "
                "both the order of the rows and each group whole. Leave out `group`, or `shuffle: false`."
            )
        if len(self.divide(1)[0]) < 2:
            raise ConfigError(
                f"{self.name}: with shuffle: false, the first of {self.folds} folds would be fitted to "
                "1 row. Use fewer folds."
            )

    @property
    def _parts(self) -> int:
        return self.folds + 1

    @property
    def captions(self) -> list[str]:
        return [*super().captions, "Each fold is fitted on earlier rows only."]

    @property
    def consecutive(self) -> bool:
        return True

    @property
    def identity(self) -> dict[str, Any]:
        return {"forward": True}


class _GivenFolds(Splitter):
    """Folds that owe nothing to the seed, so that every round has the same ones."""

    @property
    @abstractmethod
    def _divisions(self) -> Sequence[Division]: ...

    def divide(self, repetition: int) -> Division:
        return self._divisions[(repetition - 1) % self.folds]

    @property
    def training_rows(self) -> int:
        return max(len(train) for train, _ in self._divisions)

    @property
    def period(self) -> int:
        return self.folds

    @cached_property
    def groups(self) -> None:
        return None

    @property
    def pooled(self) -> bool:
        return (
            min(min(len(test), self.protocol.max_test or len(test)) for _, test in self._divisions)
            < SMALL_FOLD
        )


class ContiguousFolds(_GivenFolds):
    """K stretches of the file's rows. Each is tested by a fit to all the other rows, later ones too."""

    @cached_property
    def _divisions(self) -> list[Division]:
        rows = np.arange(self.dataset.rows)
        ends = [math.ceil(fold * len(rows) / self.folds) for fold in range(self.folds + 1)]
        return [(np.r_[rows[:start], rows[stop:]], rows[start:stop]) for start, stop in pairwise(ends)]

    def check(self) -> None:
        if self.dataset.time:
            raise ConfigError(
                f"{self.name} has a time, and contiguous folds would train on rows later than those they "
                "test. Leave out `contiguous`, and each fold is fitted on earlier rows only."
            )
        if self.dataset.groups is not None:
            raise ConfigError(f"{self.name} has groups, which contiguous folds would cut. Leave out one key.")
        if self.dataset.rows < max(self.folds, 4):
            raise ConfigError(f"{self.name} has {self.dataset.rows} rows: too few for {self.folds} folds")

    @property
    def folds(self) -> int:
        return self.protocol.splits_per_repetition

    @property
    def captions(self) -> list[str]:
        return [f"The {self.folds} folds are stretches of each file's rows, which are not shuffled."]


class FoldFiles(_GivenFolds):
    """The folds of a data set that was read from pairs of training and test files."""

    @property
    def _divisions(self) -> Sequence[Division]:
        return self.dataset.folds

    def check(self) -> None:
        protocol = self.protocol
        keys = {"folds": protocol.folds, "splits": protocol.splits, "origins": protocol.origins}
        if key := next((key for key, value in (keys | {"shuffle": self.ordered}).items() if value), None):
            raise ConfigError(f"{self.name}: its pairs of files fix the folds, so {key} cannot apply")

    @property
    def folds(self) -> int:
        return len(self.dataset.folds)

    def repetitions(self, asked: int) -> int:
        return asked * self.folds

    @property
    def captions(self) -> list[str]:
        return ["All repetitions on {datasets} use the folds of its files."]


class UciSplits(Splitter):
    """The standard 90/10 splits of the UCI regression suite, whatever the seed."""

    def divide(self, repetition: int) -> Division:
        # The suite drew its splits one after another from NumPy's old generator, whose stream is stable.
        state = np.random.RandomState(1)
        for _ in range(self.round_of(repetition)):
            order = state.permutation(self.dataset.rows)
        return np.sort(order[: self.training_rows]), np.sort(order[self.training_rows :])

    def check(self) -> None:
        if self.dataset.time:
            raise ConfigError(f"{self.name} has a time, whose order splits: uci would ignore")
        if self.dataset.groups is not None or self.dataset.fixed_test_rows:
            own = "test rows" if self.dataset.fixed_test_rows else "groups"
            raise ConfigError(f"{self.name} has {own} of its own, which splits: uci would ignore")
        if not 2 <= self.training_rows < self.dataset.rows:
            raise ConfigError(f"{self.name} has {self.dataset.rows} rows: too few to test a tenth of them")

    @property
    def training_rows(self) -> int:
        return round(0.9 * self.dataset.rows)

    @property
    def captions(self) -> list[str]:
        return [*super().captions, "The splits are the UCI suite's standard ones."]


class FixedTest(Splitter):
    """The data set's own test rows, from `test_path` or its card, in every repetition."""

    def divide(self, repetition: int) -> Division:
        rows = np.arange(self.dataset.rows)
        return rows[: self.training_rows], rows[self.training_rows :]

    def check(self) -> None:
        if self.protocol.folds or self.protocol.origins:
            key = "folds" if self.protocol.folds else "origins"
            raise ConfigError(f"{self.name} has test rows of its own, so {key} cannot apply")

    @property
    def training_rows(self) -> int:
        return self.dataset.rows - self.dataset.fixed_test_rows

    @property
    def period(self) -> int:
        return 1

    @property
    def captions(self) -> list[str]:
        return ["All repetitions on {datasets} use one split, with fixed test rows."]


class FileSplits(Splitter):
    """The splits that a file lists, such as `export --splits` prints."""

    @cached_property
    def _divisions(self) -> list[Division]:
        return read_splits(splits_file(str(self.protocol.splits), self.base), self.name, self.dataset)

    def divide(self, repetition: int) -> Division:
        return self._divisions[self.round_of(repetition) - 1]

    def check(self) -> None:
        groups, divisions = self.groups, self._divisions
        if self.dataset.time and any(train[-1] > test[0] for train, test in divisions):
            raise ConfigError(
                f"{self.protocol.splits} tests rows of {self.name} that are earlier than some that it fits. "
                "Mend it, or leave out `time`."
            )
        if groups is not None and any(
            np.isin(groups[train], groups[test]).any() for train, test in divisions
        ):
            logger.warning("%s: %s puts rows of one group on both sides", self.name, self.protocol.splits)

    @property
    def most_repetitions(self) -> int | None:
        return len(self._divisions) if self.protocol.resample else None

    @property
    def training_rows(self) -> int:
        return max(len(train) for train, _ in self._divisions)

    @cached_property
    def groups(self) -> Indices | None:
        return self.dataset.groups

    @cached_property
    def _hashes(self) -> list[str]:
        return [stable_hash([train.tolist(), test.tolist()]) for train, test in self._divisions]

    @property
    def period(self) -> int | None:
        hashes = self._hashes
        repeats = (step for step in range(1, len(hashes)) if hashes[step:] == hashes[:-step])
        return next(repeats, None) if self.protocol.resample else 1

    @property
    def captions(self) -> list[str]:
        return [*super().captions, f"The splits are those of {Path(str(self.protocol.splits)).name}."]

    @property
    def identity(self) -> dict[str, Any]:
        return {"splits": stable_hash(self._hashes)}


def splitter_for(name: str, dataset: Dataset, protocol: Protocol, seed: int, base: Path = Path()) -> Splitter:
    """The splitter that the protocol's keys ask for. Raises ConfigError if the data set does not allow it."""
    kind: type[Splitter]
    protocol = protocol.for_data(dataset)
    if dataset.time and protocol.scale_on == "all":
        raise ConfigError(f"{name} has a time, and scale_on: all would scale its rows by later ones")
    if dataset.folds:
        kind = FoldFiles
    elif protocol.splits:
        kind = UciSplits if protocol.splits == "uci" else FileSplits
    elif dataset.fixed_test_rows:
        kind = FixedTest
    elif protocol.contiguous:
        kind = ContiguousFolds
    elif protocol.folds:
        kind = ForwardFolds if protocol.ordered else KFold
    else:
        kind = RollingOrigins if protocol.origins else Holdout
    splitter = kind(name, dataset, protocol, seed, base)
    splitter.check()
    return splitter
