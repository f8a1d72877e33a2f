"""From a config entry to a data set."""

from dataclasses import replace
from pathlib import Path

from elmbench.data.assemble.fold_files import of_fold_files
from elmbench.data.assemble.roles import NO_GUESSES, Guesses, assemble
from elmbench.data.assemble.series import in_time_order, with_lags
from elmbench.data.dataset import Dataset
from elmbench.data.file_names import located, paired_files
from elmbench.data.raw import RawTable, folded, renamed
from elmbench.data.readers.detect import read_file
from elmbench.data.sources.data_cards import DataCard, load_card
from elmbench.data.sources.fetch import builtin_table, card_table
from elmbench.data.sources.openml_source import openml_table
from elmbench.data.spec import DataSpec, TableSpec
from elmbench.data.wording import listed, setting
from elmbench.errors import ConfigError, suggest


def load_dataset(
    spec: DataSpec, base: Path, table: RawTable | None = None, guesses: Guesses = NO_GUESSES
) -> Dataset:
    """Read, check and assemble the data set. Its paths are relative to `base`. `table` stands for its file.

    Raises DataError for a wrong or ambiguous file, and DataUnavailableError for data that cannot be had.
    """
    if isinstance(spec.target, tuple) or isinstance(spec.horizon, tuple):
        raise ConfigError(
            f"{spec.name} has several targets or horizons: load each entry of its each_target()"
        )
    dataset = _from_fold_files(spec, base) if spec.has_fold_files else _from_table(spec, base, table, guesses)
    return dataset if spec.positive is None else replace(dataset, named_positive=_positive(spec, dataset))


def _positive(spec: DataSpec, dataset: Dataset) -> int:
    """Return the code of the class that `positive` names. Letter case counts only where it has to."""
    if not dataset.classes:
        raise ConfigError(
            f"{spec.name}: `positive` names a class, but {dataset.target_name!r} is read as numbers. "
            f"If those stand for classes, set {setting('classes', 'true')}."
        )
    for form in (str, lambda text: folded(text).removeprefix("+").removesuffix(".0")):
        if (wanted := form(str(spec.positive))) in (labels := list(map(form, dataset.classes))):
            return labels.index(wanted)
    raise ConfigError(
        f"{spec.name}: positive is {spec.positive!r}, but {dataset.target_name!r} has no such class. "
        f"{suggest(spec.positive, dataset.classes)}"
    )


def _from_fold_files(spec: DataSpec, base: Path) -> Dataset:
    if key := next((key for key in ("group", "time", "lags") if getattr(spec, key)), None):
        raise ConfigError(f"{spec.name}: its pairs of files fix the folds, so `{key}` cannot apply.")
    pairs = paired_files(str(spec.path), str(spec.test_path), base)
    specs = (spec.model_copy(update={"path": path, "test_path": test_path}) for path, test_path in pairs)
    return of_fold_files([_from_table(one, base, None, NO_GUESSES) for one in specs])


def _from_table(spec: DataSpec, base: Path, table: RawTable | None, guesses: Guesses) -> Dataset:
    keys: TableSpec = spec
    test = None
    if spec.path is not None:
        table = table or read_file(located(spec.path, base), spec)
    elif spec.openml is not None:
        table = openml_table(spec.openml)
    else:
        card = load_card(str(spec.card_name))
        table = card_table(card)
        keys = _overridden(card, spec, table)
        if card.test_file and card.test_file_is_fixed:
            test = card_table(card.of_test_file())
        elif card.test_rows:
            test = builtin_table(card, range(card.rows - card.test_rows, card.rows))
    if spec.test_path is not None:
        test = read_file(located(spec.test_path, base), spec)
    if not keys.lags:
        if given := [key for key in ("horizon", "season") if getattr(spec, key) and not spec.time]:
            raise ConfigError(f"{spec.name}: `{given[0]}` needs `time` and `lags`.")
        if spec.horizon:
            raise ConfigError(f"{spec.name}: `horizon` needs `lags`, such as {setting('lags', 12)}.")
        return in_time_order(assemble(renamed(table, spec.columns), keys, test, guesses))
    # A row that lacks an input still serves later rows' lags, so it is dropped only after they are made.
    whole = assemble(
        renamed(table, spec.columns),
        keys.model_copy(update={"missing": "impute", "classes": keys.classes or False}),
        test,
    )
    if whole.time is None:
        raise ConfigError(
            f"{spec.name}: `lags` needs the column that orders the rows: set {setting('time', 'COLUMN')}."
        )
    return with_lags(in_time_order(whole), keys)


def _overridden(card: DataCard, spec: DataSpec, table: RawTable) -> TableSpec:
    """The card's keys, with the entry's in their place where it gives them."""
    # By number, so that they still hold if the entry renames the columns.
    target = table.find(str(card.target), "target") + 1
    dropped = {table.find(ref, "drop") for ref in card.drop or ()}
    as_named = renamed(table, spec.columns)
    codes = {as_named.names[table.find(ref, "codes")]: codes for ref, codes in (card.codes or {}).items()}
    in_use = {
        as_named.find(ref, key) for key in ("target", "group") if (ref := getattr(spec, key)) is not None
    }
    unused = {as_named.find(ref, "drop") for ref in (*(spec.drop or ()), *(spec.other_targets or ()))}
    back = dropped - in_use - unused
    if back and spec.drop is not None:
        names = listed(repr(as_named.names[position]) for position in sorted(back))
        table.warn(f"`drop` replaces the card's own list, so {names} became inputs. Add them to `drop`.")
    for ref in spec.text or ():
        codes.pop(as_named.names[as_named.find(ref, "text")], None)
    own = {"target": target, "drop": tuple(p + 1 for p in sorted(dropped - in_use)), "codes": codes}
    given = spec.model_dump(include=set(TableSpec.model_fields), exclude_none=True)
    return card.model_copy(update=own | given)
