"""The values that a config gives to the constructor of a user's class."""

import inspect
import json
from collections.abc import Collection, Iterator
from typing import Any

from elmbench.experiment.document import brief
from elmbench.models.external import SEED_PARAMETERS
from elmbench.parts import Part, parameters_of
from elmbench.search.own import OFFERED_ARGUMENTS

_YES_OR_NO = {"yes": True, "on": True, "no": False, "off": False}


class Constructor:
    def __init__(self, part: Part, role: str) -> None:
        parameters = parameters_of(part.load())
        self.part = part
        self.named = {n: p for n, p in parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
        self.takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        self._supplied = OFFERED_ARGUMENTS if role == "optimiser" else SEED_PARAMETERS

    def lacking(self, given: Collection[str]) -> Iterator[str]:
        """A complaint for each argument that nothing gives a value."""
        for name, parameter in self.named.items():
            if parameter.default is inspect.Parameter.empty and name not in (*given, *self._supplied):
                yield f"{self.part} needs a value for {name!r}: add params: {{{name}: ...}}"

    def value(self, name: str, value: Any) -> Any:
        """Words that YAML 1.2 leaves as text become what the constructor plainly means by them."""
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError(
                f"{name} should be a finite number, text, a list or a mapping; found {brief(value)}"
            ) from None
        if isinstance(value, str) and name in self.named and isinstance(self.named[name].default, bool):
            return _YES_OR_NO.get(value.lower(), value)
        return None if value == "None" else value
