"""The one way in for users' models, optimisers, rules, activations and metrics. Loading one runs its code."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elmbench.experiment.user_code import error_line, locate
from elmbench.parts import Part, name_of
from elmbench.process_state import printing_to_stderr
from elmbench.seeds import stable_hash


@dataclass(frozen=True)
class Contract:
    """What can be checked before a part is used."""

    wording: str
    methods: tuple[str, ...] = ()
    arguments: int | None = None
    """For a function, how many it is called with."""


CONTRACTS = {
    "model": Contract("a model needs fit(X, y) and predict(X)", ("fit", "predict")),
    "optimiser": Contract("an optimiser needs ask() and tell(fitness)", ("ask", "tell")),
    "rule": Contract("a rule needs fit(S, y) and predict(S)", ("fit", "predict")),
    "activation": Contract("an activation is a function from an array to an array", arguments=1),
    "metric": Contract("a metric is a function f(y_true, y_pred)", arguments=2),
}


def is_own(reference: Any) -> bool:
    return callable(reference) or (isinstance(reference, str) and ":" in reference)


def _takes(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature
        pass
    return True


def _fault(found: Any, contract: Contract) -> str | None:
    if not callable(found):
        return f"is not a {'class' if contract.methods else 'function'}"
    if contract.arguments is None:
        lacking = [name for name in contract.methods if isinstance(found, type) and not hasattr(found, name)]
        return f"has no {lacking[0]} method" if lacking else None
    if isinstance(found, type):
        return "is a class"
    return None if _takes(found, contract.arguments) else "takes other arguments"


def load_part(role: str, reference: Any, base: Path) -> Part:
    """`role` is a key of `CONTRACTS`. Raises LookupError with a message for the user."""
    try:
        with printing_to_stderr:
            code = locate(reference, base)
            found = code.load()
            part = Part(name_of(reference), stable_hash(code.identity()), code)
    except (Exception, SystemExit) as error:
        if type(error) is LookupError:
            raise
        raise LookupError(f"loading {name_of(reference)} failed: {error_line(error)}") from error
    if fault := _fault(found, CONTRACTS[role]):
        raise LookupError(f"{part.place} {fault}; {CONTRACTS[role].wording}")
    return part
