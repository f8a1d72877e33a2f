"""Running one piece of a `parallel_map`, in a worker or in the caller's process."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import Any, NamedTuple

from elmbench.errors import noting_convergence
from elmbench.models.base import Model
from elmbench.parts import parts_in, using_parts
from elmbench.process_state import on_one_thread
from elmbench.runner.pickling import pack, unpack


class Outcome(NamedTuple):
    """What a piece returned, and what it had to say on the way."""

    value: Any
    unconverged: list[str]
    logged: list[logging.LogRecord]


@contextmanager
def in_piece(model: Model, seed: int) -> Iterator[list[str]]:
    """Give a piece the same surroundings in any process. The list gathers its convergence warnings."""
    unconverged = list[str]()
    with using_parts(model, seed), noting_convergence(unconverged), on_one_thread():
        yield unconverged


# A worker calls the functions below. One that fails says nothing, since the parent then does the work itself
# and meets the error there, with its traceback.


def load_model(payloads: dict[str, Any], progress: Callable[[float], None], packed: bytes) -> None:
    """Import and compile what the model needs, and keep it for the pieces."""
    with suppress(Exception, SystemExit):
        payloads["model"] = model = unpack(packed, payloads)
        for part in parts_in(model):
            part.load()
        model.warm_up()


def load_function(payloads: dict[str, Any], progress: Callable[[float], None], packed: bytes) -> None:
    """Keep the function for the pieces, and import its modules, so that no piece waits for that."""
    payloads["function"] = packed
    with suppress(Exception, SystemExit), using_parts(payloads["model"], 0):
        unpack(packed, payloads)


def run_piece(
    payloads: Mapping[str, Any], progress: Callable[[float], None], arguments: bytes, seed: int
) -> Outcome | None:
    """Call the function on packed arguments. The outcome's value is packed too, and None means failure."""
    records = SimpleQueue[logging.LogRecord]()
    logger = logging.getLogger("elmbench")
    logger.handlers, logger.propagate = [QueueHandler(records)], False
    logger.setLevel(logging.INFO)
    with suppress(Exception, SystemExit), in_piece(payloads["model"], seed) as unconverged:
        value = unpack(payloads["function"], payloads)(*unpack(arguments, payloads))
        return Outcome(pack(value, payloads), unconverged, [records.get() for _ in range(records.qsize())])
    return None
