"""Downloading one file, with timeouts, retries and a checksum."""

import hashlib
import math
import sys
import time
from contextlib import suppress

from elmbench.data import limits
from elmbench.data.environment import fetch_seconds
from elmbench.errors import DataUnavailableError

SILENCE_SECONDS = 15.0
RETRY_PAUSES = (0.5, 2.0)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class _PassingError(DataUnavailableError):
    """A failure that another try may not meet."""

    retry_after = 0.0


def download(url: str, checksum: str | None, algorithm: str = "sha256", deadline: float = 0) -> bytes:
    print(f"Downloading {url}", file=sys.stderr)
    deadline = deadline or time.monotonic() + fetch_seconds()
    for pause in (*RETRY_PAUSES, math.inf):
        try:
            content = _get(url, deadline)
            break
        except _PassingError as error:
            if time.monotonic() + (pause := max(pause, error.retry_after)) >= deadline:
                raise
            print(f"  {error}; trying again in {pause:g} s", file=sys.stderr)
            time.sleep(pause)
    if checksum and (found := hashlib.new(algorithm, content, usedforsecurity=False).hexdigest()) != checksum:
        raise DataUnavailableError(f"failed its checksum: the {algorithm} is {found}")
    return content


def out_of_time() -> DataUnavailableError:
    return DataUnavailableError(
        f"not done after {fetch_seconds():g} seconds; ELMBENCH_FETCH_SECONDS allows more"
    )


def _get(url: str, deadline: float) -> bytes:
    import requests
    import urllib3
    from tqdm import tqdm

    timeout = min(SILENCE_SECONDS, fetch_seconds())
    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=timeout) as reply:
            if reply.status_code != 200:
                status = f"HTTP {reply.status_code} {reply.reason}"
                failure = _PassingError(status)
                with suppress(urllib3.exceptions.InvalidHeader):
                    failure.retry_after = urllib3.Retry().get_retry_after(reply.raw) or 0
                raise failure if reply.status_code in _PASSING_STATUSES else DataUnavailableError(status)
            size = reply.raw.length_remaining
            with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as progress:
                # read1 returns what has arrived, so a trickle cannot outlast the deadline.
                while chunk := reply.raw.read1(2**16, decode_content=True):
                    content += chunk
                    progress.update(reply.raw.tell() - progress.n)
                    if len(content) > limits.MAX_BYTES:
                        raise DataUnavailableError("the reply is larger than any data file may be")
                    if time.monotonic() > deadline:
                        raise out_of_time()
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise _PassingError(f"no answer for {timeout:g} seconds") from None
    except urllib3.exceptions.HTTPError:
        raise _PassingError(f"the reply was cut off after {len(content):,} bytes") from None
    except requests.exceptions.SSLError:
        raise DataUnavailableError("no secure connection; the certificate may not be trusted") from None
    except requests.ConnectionError:
        raise _PassingError("could not connect") from None
    except requests.RequestException as error:
        raise DataUnavailableError(str(error)) from None
    return bytes(content)
