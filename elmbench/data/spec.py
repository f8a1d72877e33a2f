"""The config keys of one data set. Imports nothing heavy, because checking a config needs it."""

import re
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, field_validator, model_validator

from elmbench.data.file_names import is_pattern, printable
from elmbench.schema import Schema

ColumnRef: TypeAlias = int | str
Format: TypeAlias = Literal["text", "arff", "keel", "excel", "matlab", "numpy", "libsvm", "parquet"]

WHITESPACE = " "
Steps: TypeAlias = Annotated[int, Field(ge=1, le=100_000)]
LIST_KEYS = ("drop", "other_targets", "text", "numeric", "missing_marks", "columns", "variables")
FILE_KEYS = ("format", "separator", "encoding", "header", "skip_rows", "skip_footer", "sheet", "variables")

_NAMED_SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": WHITESPACE,
    "whitespace": WHITESPACE,
}


class TableSpec(Schema):
    """How a table is read and what its columns are for. None means that the file or the card decides."""

    target: ColumnRef | tuple[ColumnRef, ...] | None = None
    """The column to predict, by name or number from 1; a list gives a data set for each.
    Default: what the file declares, else the last."""
    classes: bool | None = None
    """Whether the target holds classes. Default: if it is text, or the file declares it nominal."""
    positive: str | None = None
    """The class that counts as found. Default, of two: 1, true, yes or positive, else the rarer."""
    other_targets: tuple[ColumnRef, ...] | None = None
    """Outputs that are not predicted here, and are never inputs. A list of targets fills this in."""
    drop: tuple[ColumnRef, ...] | None = None
    """Columns to leave out."""
    group: ColumnRef | None = None
    """Rows that share this column's value stay on one side of a split. It is never an input."""
    time: bool | ColumnRef | None = None
    """The column whose order the rows are put in. Every split then tests later rows than it fits.
    true, the default of `fit`, means the column of dates that the file is sorted by, or else the first."""
    lags: Steps | tuple[Steps, ...] | None = None
    """Past values of the target that become inputs: the last N that are known, or a list counted from 1."""
    horizon: Steps | tuple[Steps, ...] | None = None
    """How many steps ahead to forecast; a list gives a data set for each. Default: 1."""
    other_horizons: tuple[Steps, ...] | None = None
    """Horizons whose test rows this one shares. A list of horizons fills this in."""
    season: Steps | None = None
    """The steps to a season. Default: from the spacing of the times."""
    calendar: bool | None = None
    """Whether dates become inputs: the time of day, the weekday, the time of year and the time elapsed."""
    date_format: str | None = None
    """How dates are written, as for strptime, such as %d/%m/%Y."""
    missing: Literal["drop", "impute"] | None = None
    """Drop the rows that lack an input, or fill missing numbers from the training rows.
    Default: drop those that lack a number. Only `drop` drops a row for a gap in a text input."""
    missing_marks: tuple[str, ...] | None = None
    """Further values that mean missing, such as -999."""
    text: tuple[ColumnRef, ...] | None = None
    """Columns whose cells are categories just as they are spelt, even numbers and words such as NA."""
    numeric: tuple[ColumnRef, ...] | None = None
    """Columns to read as numbers, whatever the file declares."""
    codes: dict[str, dict[str, float]] | None = None
    """Numbers for the words of a column, such as {size: {small: 1, large: 2}}."""
    columns: tuple[str, ...] | None = None
    """Names for all the columns, in place of the file's."""
    format: Format | None = None
    """The file's format. Default: told from its content."""
    separator: str | None = None
    """What separates a text file's columns: one character, tab or whitespace."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. The other of the two may then group thousands."""
    encoding: str | None = None
    """A text file's encoding, such as cp1251."""
    header: bool | None = None
    """Whether the table's first row holds the names of the columns."""
    skip_rows: Annotated[int, Field(ge=0)] | None = None
    """How many lines or sheet rows stand above the table."""
    skip_footer: Annotated[int, Field(ge=0)] | None = None
    """How many filled lines or sheet rows stand below the table."""
    sheet: ColumnRef | None = None
    """A workbook's sheet, by name or number from 1."""
    variables: tuple[str, ...] | None = None
    """The variables of a MATLAB or npz file to put side by side, such as [X, y]."""

    @field_validator(*LIST_KEYS, mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        if value is None:
            return None
        items = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(item, bool) or not isinstance(item, str | int | float) for item in items):
            raise ValueError("must be a list of names or numbers")
        return items

    @field_validator("target", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        if not (targets := cls._as_list(value)):
            if value is not None:
                raise ValueError("must name a column")
            return None
        if len(set(map(str, targets))) < len(targets):
            raise ValueError("names a column twice")
        return targets if len(targets) > 1 else targets[0]

    @field_validator("positive", mode="before")
    @classmethod
    def _label_as_text(cls, value: Any) -> Any:
        return str(value) if isinstance(value, int | float) else value

    @field_validator("time", mode="before")
    @classmethod
    def _typed_boolean(cls, value: Any) -> Any:
        return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value

    @field_validator("lags", "horizon", mode="before")
    @classmethod
    def _typed_list(cls, value: Any) -> Any:
        if isinstance(value, str) and ("," in value or "[" in value):
            value = value.strip("[] ").split(",")
        if isinstance(value, list | tuple) and not value:
            raise ValueError("must be a number, or a list of them")
        return value

    @field_validator("date_format")
    @classmethod
    def _has_directive(cls, value: str | None) -> str | None:
        if other := re.search("%(?![aAbBdfHIjmMpSyYz]).?", value or ""):
            raise ValueError(
                f"cannot have {other[0]}. Its codes are %Y %y %m %b %B %d %j %a %A %H %I %p %M %S %f %z"
            )
        if value is not None and not re.search("%[Yy]", value):
            raise ValueError("must be a format with a year, such as %d/%m/%Y")
        return value

    @field_validator("group", "sheet", mode="before")
    @classmethod
    def _only_one(cls, value: Any) -> Any:
        if isinstance(value, list | tuple | dict):
            raise ValueError("must be one name or number")
        return value

    @field_validator("separator")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        separator = value and _NAMED_SEPARATORS.get(value.lower(), value)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise ValueError("must be one character, tab or whitespace")
        return separator

    @field_validator("decimal", mode="before")
    @classmethod
    def _named_decimal(cls, value: Any) -> Any:
        return {"comma": ",", "point": ".", "dot": "."}.get(str(value).lower(), value)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, value: str | None) -> str | None:
        try:
            "a".encode("utf-8" if value is None else value)
        except (LookupError, ValueError):
            raise ValueError(f"{value!r} is not a known encoding; try utf-8, cp1252 or utf-16") from None
        return value

    @model_validator(mode="after")
    def _one_role_for_a_column(self) -> Self:
        for target in self.target if isinstance(self.target, tuple) else [self.target]:
            if target is not None and target == self.group:
                raise ValueError(f"{target!r} cannot be both the target and the group")
            if target in (self.drop or ()):
                raise ValueError(f"the target {target!r} cannot also be in 'drop'")
        if self.group is not None and not isinstance(self.time, bool | None):
            raise ValueError("'time' and 'group' cannot both decide the splits. Leave one out")
        if both := set(self.text or ()) & set(self.numeric or ()):
            raise ValueError(f"{both.pop()!r} cannot be in both 'text' and 'numeric'")
        return self


class DataSpec(TableSpec):
    """One entry of a config's `datasets` list."""

    name: str
    """What tables call the data set. Without card, path or openml, it also names the card."""
    card: str | None = None
    """A shipped data card. Keys beside it override the card's."""
    path: str | None = None
    """A data file, relative to the config."""
    openml: Annotated[int, Field(ge=1)] | None = None
    """The id of an OpenML data set."""
    test_path: str | None = None
    """A file with the same columns, whose rows are the test set. With two patterns, each pair is a fold."""

    @field_validator("name", "path", "test_path", mode="before")
    @classmethod
    def _valid_unicode(cls, value: Any) -> Any:
        return printable(value) if isinstance(value, str) else value

    @property
    def card_name(self) -> str | None:
        if self.path is not None or self.openml is not None:
            return None
        return self.name if self.card is None else self.card

    @property
    def has_fold_files(self) -> bool:
        return is_pattern(self.path) and is_pattern(self.test_path)

    def each_target(self) -> list[Self]:
        """An entry for each target, named NAME:TARGET, and for each horizon of a list, named NAME:h12."""
        if not isinstance(self.target, tuple):
            return self._each_horizon()
        entries = []
        for target in self.target:
            others = (*(other for other in self.target if other != target), *(self.other_targets or ()))
            keys = {"name": f"{self.name}:{target}", "target": target, "other_targets": others}
            entries += self.model_copy(update=keys | {"card": self.card_name})._each_horizon()
        return entries

    def _each_horizon(self) -> list[Self]:
        if not isinstance(horizons := self.horizon, tuple):
            return [self]
        shared = {"card": self.card_name, "other_horizons": horizons}
        return [
            self.model_copy(update=shared | {"name": f"{self.name}:h{one}", "horizon": one})
            for one in dict.fromkeys(horizons)
        ]

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = [key for key in ("card", "path", "openml") if getattr(self, key) is not None]
        if len(sources) > 1:
            raise ValueError(f"give only one of {' and '.join(map(repr, sources))}")
        if self.path is None and self.test_path is None:
            for key in FILE_KEYS:
                if getattr(self, key) is not None:
                    raise ValueError(f"{key!r} says how to read a file, so it needs 'path'")
        return self
