"""Running a model's code in the caller's own process, which is left as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from elmbench.errors import RunError, noting_convergence
from elmbench.experiment.user_code import error_line
from elmbench.models.base import Model
from elmbench.parts import using_parts
from elmbench.process_state import on_one_thread, printing_to_stderr
from elmbench.seeds import Streams


@contextmanager
def running(model: Model, label: str, streams: Streams) -> Iterator[list[str]]:
    """Run a model's code on one BLAS thread, with what it prints sent to standard error.

    Args:
        model: The model, whose users' parts are made importable.
        label: The model's name in an error.
        streams: The training rows' streams, which seed the global generators for users' parts.

    Yields:
        A list, which gathers the messages of the solvers that stop short.

    Raises:
        RunError: The code raised an error.
    """
    unconverged = list[str]()
    try:
        with (
            printing_to_stderr,
            using_parts(model, streams.integer("parts")),
            noting_convergence(unconverged),
            on_one_thread(),
        ):
            yield unconverged
    except RunError:  # a worker died, or an inner block has already named the model
        raise
    except (Exception, SystemExit) as error:
        raise RunError(f"{label} failed: {error_line(error)}") from error
