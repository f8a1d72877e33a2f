"""Errors that are meant for the user: each says where, what, and what to do."""

import difflib
import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from elmbench.process_state import keeping_warning_filters


class ElmbenchError(Exception):
    """Shown without a traceback; the command ends with `exit_status`."""

    exit_status = 2


class ConfigError(ElmbenchError):
    """The config or the command line is wrong."""


class DataError(ElmbenchError):
    """A data file is wrong or ambiguous."""


class DataUnavailableError(ElmbenchError):
    """A data set could not be had, or failed its checksum. The other sets can still run."""

    exit_status = 1


class ResultsError(ElmbenchError):
    """A results folder cannot be opened."""


class RunError(ElmbenchError):
    """A run that had started could not go on. What finished is saved."""

    exit_status = 1


class ConvergenceWarning(UserWarning):
    """A solver stopped short of its answer. A run keeps the message in that fit's record."""


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that names the closest choice, or else the first few."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := difflib.get_close_matches(str(word).casefold()[:200], by_folded, n=1):
        return f"Did you mean {by_folded[close[0]]!r}?"
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:25])}{', …' if len(names) > 25 else ''}." if names else ""


def check_names(option: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ConfigError(f"{option} {name}: there is none of that name here. {suggest(name, known)}")


_noting: dict[object, tuple[threading.Thread, list[str]]] = {}


def _messages_here() -> list[str] | None:
    """Return this thread's innermost list, or else the main thread's, whose model may have started it."""
    lists = dict(_noting.copy().values())
    return lists.get(threading.current_thread(), lists.get(threading.main_thread()))


def _note(show: Callable[..., None], message: Warning | str, category: type[Warning], *place: Any) -> None:
    messages = _messages_here()
    if messages is not None and any(base.__name__ == "ConvergenceWarning" for base in category.__mro__):
        messages.append(" ".join(str(message).split())[:200])
    else:
        show(message, category, *place)


@contextmanager
def noting_convergence(messages: list[str]) -> Iterator[None]:
    """Collect this thread's convergence warnings, known by name so that scikit-learn need not be imported."""
    with keeping_warning_filters:
        if getattr(warnings.showwarning, "func", None) is not _note:
            warnings.showwarning = partial(_note, warnings.showwarning)
        # This overrides what a user's file has silenced, and makes Python forget what it has shown once.
        warnings.simplefilter("always", ConvergenceWarning)
        _noting[key := object()] = threading.current_thread(), messages
        try:
            yield
        finally:
            del _noting[key]
