"""`elmbench models` and `elmbench init`: what is shipped."""

import inspect
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument

from elmbench.errors import check_names
from elmbench.files import check_output, write_atomically
from elmbench.shipped import shipped_files


def models(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Default: all.")] = None,
) -> None:
    """List every model with its options and their defaults."""
    from elmbench.models.registry import MODELS, model_class
    from elmbench.results.columns import option_text

    check_names("model", names or (), MODELS)
    for name in names or MODELS:
        model = model_class(name)
        print(textwrap.fill(f"{name}: {inspect.getdoc(model)}", 110, subsequent_indent="  "))
        for option, field in model.model_fields.items():
            setting = f"    {option}: {option_text(field.default)}".ljust(31) + " "
            print(
                textwrap.fill(
                    field.description or "", 110, initial_indent=setting, subsequent_indent=" " * 32
                )
            )
        print()
    if not names:
        print("Your own: file.py:Class or module:Class, for any class with fit(X, y) and predict(X).")


def init(name: Annotated[str, Argument(help="A shipped config.")] = "quickstart") -> None:
    """Copy a shipped config into this folder, to edit."""
    shipped = shipped_files("configs")
    check_names("config", [name], shipped)
    copy = Path(f"{name}.yaml")
    check_output(copy)
    write_atomically(copy, shipped[name].read_bytes())
    print(f"Wrote {copy}. Edit it, then: elmbench run {copy}")
