"""Downloading one file, with timeouts, retries and a checksum. Import it late: requests loads slowly."""

import hashlib
import sys
import time
from typing import Any

import requests
import urllib3
from tqdm import tqdm

from elmbench.data import limits
from elmbench.data.environment import fetch_seconds
from elmbench.errors import DataUnavailableError

SILENCE_SECONDS = 15.0
BACKOFF_SECONDS = 1.0
_PASSING = (408, 429, 500, 502, 503, 504)


def download(url: str, checksum: str | None, algorithm: str = "sha256", deadline: float = 0) -> bytes:
    class RetryInTime(urllib3.Retry):
        def sleep(self, reply: Any = None) -> None:
            if time.monotonic() + ((reply and self.get_retry_after(reply)) or 0) >= deadline:
                raise DataUnavailableError(f"HTTP {reply.status} {reply.reason}") if reply else out_of_time()
            super().sleep(reply)

    print(f"Downloading {url}", file=sys.stderr)
    deadline = deadline or time.monotonic() + fetch_seconds()
    retry = RetryInTime(2, status_forcelist=_PASSING, backoff_factor=BACKOFF_SECONDS, raise_on_status=False)
    try:
        content = _get(url, retry, deadline)
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        cause: BaseException = error
        while cause.__context__:  # the innermost is the plain one, such as "Connection refused"
            cause = cause.__context__
        raise DataUnavailableError(f"no answer, or one that was cut off ({cause})") from None
    if checksum and (found := hashlib.new(algorithm, content, usedforsecurity=False).hexdigest()) != checksum:
        raise DataUnavailableError(f"failed its checksum: the {algorithm} is {found}")
    return content


def out_of_time() -> DataUnavailableError:
    seconds = fetch_seconds()
    return DataUnavailableError(f"not done after {seconds:g} seconds; ELMBENCH_FETCH_SECONDS allows more")


def _get(url: str, retry: urllib3.Retry, deadline: float) -> bytes:
    session, content = requests.Session(), bytearray()
    session.adapters = {"http": requests.adapters.HTTPAdapter(max_retries=retry)}
    with session, session.get(url, stream=True, timeout=min(SILENCE_SECONDS, fetch_seconds())) as reply:
        if reply.status_code != 200:
            raise DataUnavailableError(f"HTTP {reply.status_code} {reply.reason}")
        try:
            size = reply.raw.length_remaining
            with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:
                # read1 returns what has arrived, so a trickle cannot outlast the deadline.
                while chunk := reply.raw.read1(2**16, decode_content=True):
                    content += chunk
                    bar.update(reply.raw.tell() - bar.n)
                    if len(content) > limits.MAX_BYTES:
                        raise DataUnavailableError("the reply is larger than any data file may be")
                    if time.monotonic() > deadline:
                        raise out_of_time()
        except urllib3.exceptions.HTTPError as error:  # Retry does not see faults in a streamed body
            retry = (reply.raw.retries or retry).increment("GET", url, error=error)
            retry.sleep()
            return _get(url, retry, deadline)
    return bytes(content)
