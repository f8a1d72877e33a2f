"""A worker process: pickled tasks come in on standard input, JSON lines go out on standard output."""

import json
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import IO, Any

PROGRESS_SECONDS = 0.25


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent dies, however it dies."""
    while len(header := requests.read(8)) == 8:
        size = int.from_bytes(header, "little")
        if len(message := requests.read(size)) < size:
            break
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

    from elmbench.runner.any_task import run_any_task, unpack_task

    last_reply = 0.0

    def reply(**message: Any) -> None:
        nonlocal last_reply
        last_reply = time.monotonic()
        try:
            replies.write(json.dumps(message).encode() + b"\n")
            replies.flush()
        except OSError:  # the parent is gone
            os._exit(0)

    def progress(share: float) -> None:
        if share == 0 or time.monotonic() - last_reply > PROGRESS_SECONDS:
            reply(progress=share)

    payloads: dict[str, Any] = {}
    while True:
        packed, new_payloads = pickle.loads(inbox.get())
        payloads |= new_payloads
        reply(record=run_any_task(unpack_task(packed, payloads), payloads, progress))


if __name__ == "__main__":
    main()
