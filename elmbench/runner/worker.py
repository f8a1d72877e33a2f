"""A worker process. It calls the functions that come in on standard input, and replies on standard output.

A request is a function, its arguments, and the payloads that this worker lacks. The function is called with
all the payloads so far, a function that reports progress, and then those arguments.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

PROGRESS_SECONDS = 0.25


def send(pipe: IO[bytes], value: Any) -> None:
    """Write a value's pickle, with its length before it."""
    message = pickle.dumps(value)
    pipe.write(len(message).to_bytes(8, "little"))
    pipe.write(message)
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[bytes]:
    """Yield each pickle that `send` wrote, until the other end closes."""
    while len(header := pipe.read(8)) == 8:
        size = int.from_bytes(header, "little")
        if len(message := pipe.read(size)) < size:
            return
        yield message


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    """Pass requests on, and end this process when the pipe closes, as it does however the parent dies."""
    for message in received(requests):
        inbox.put(message)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # and whatever a user's model started
    os._exit(0)


def main() -> None:
    # Keep the two pipes private, so that a model that prints or reads cannot disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    last_reply = 0.0

    def reply(kind: str, value: Any) -> None:
        nonlocal last_reply
        last_reply = time.monotonic()
        try:
            send(replies, (kind, value))
        except OSError:  # the parent is gone
            os._exit(0)

    def progress(share: float) -> None:
        if share == 0 or time.monotonic() - last_reply > PROGRESS_SECONDS:
            reply("progress", share)

    payloads: dict[str, Any] = {}
    while True:
        function, arguments, new_payloads = pickle.loads(inbox.get())
        payloads |= new_payloads
        reply("result", function(payloads, progress, *arguments))


if __name__ == "__main__":
    main()
