"""`elmbench models` and `elmbench init`: what is shipped."""

import inspect
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument

from elmbench.cli.options import All
from elmbench.errors import check_names
from elmbench.files import check_output, write_atomically
from elmbench.shipped import shipped_files

_FAMILIES = {
    "Committees": ("stacked", "committees"),
    "Single networks": ("networks",),
    "Networks found by a search": ("evolved",),
    "Baselines": ("baselines", "catboost"),
    "For a series": ("kalman", "forecasting"),
}


def _print_options(name: str) -> None:
    from elmbench.models.registry import model_class
    from elmbench.results.columns import option_text

    model = model_class(name)
    print(textwrap.fill(f"{name}: {inspect.getdoc(model)}", 110, subsequent_indent="  "))
    for option, field in model.model_fields.items():
        setting = f"    {option}: {option_text(field.default)}".ljust(31) + " "
        print(textwrap.fill(field.description or "", 110, initial_indent=setting, subsequent_indent=" " * 32))
    print()


def _print_families() -> None:
    from elmbench.models.registry import MODELS, model_class

    for family, folders in _FAMILIES.items():
        print(family)
        for name in (
            name for folder in folders for name, place in MODELS.items() if place.startswith(folder)
        ):
            print(f"  {name:<22} {(inspect.getdoc(model_class(name)) or '').splitlines()[0]}")
        print()
    print("`elmbench models NAME` gives a model's options, and --all those of every model.")
    print("Your own is named as file.py:Class or module:Class, for any class with fit(X, y) and predict(X).")


def models(
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Models to describe in full.")
    ] = None,
    everything: All = False,
) -> None:
    """List the models, or the options of those named.

    Example: elmbench models rvfl
    """
    from elmbench.models.registry import MODELS

    check_names("model", names or (), MODELS)
    if names or everything:
        for name in names or MODELS:
            _print_options(name)
    else:
        _print_families()


def init(name: Annotated[str, Argument(help="A shipped config.")] = "quickstart") -> None:
    """Copy a shipped config into this folder, to edit.

    Example: elmbench init quickstart
    """
    shipped = shipped_files("configs")
    check_names("config", [name], shipped)
    copy = Path(f"{name}.yaml")
    check_output(copy)
    write_atomically(copy, shipped[name].read_bytes())
    print(f"Wrote {copy}. Edit it, then: elmbench run {copy}")
