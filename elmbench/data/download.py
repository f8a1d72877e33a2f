"""Downloading one file, with timeouts, retries and a checksum."""

import hashlib
import sys
import time
from urllib.parse import urlsplit

from elmbench.data import limits
from elmbench.data.environment import fetch_seconds
from elmbench.errors import DataUnavailableError

SILENCE_SECONDS = 15.0
RETRY_PAUSES = (0.5, 2.0)
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class _PassingError(DataUnavailableError):
    """A failure that another try may not meet."""


def download(url: str, sha256: str) -> bytes:
    print(f"Downloading {url}", file=sys.stderr)
    deadline = time.monotonic() + fetch_seconds()
    pauses = list(RETRY_PAUSES)
    while True:
        try:
            content = _get(url, deadline)
            break
        except _PassingError as error:
            if not pauses or time.monotonic() + pauses[0] >= deadline:
                raise
            print(f"  {error}; trying again", file=sys.stderr)
            time.sleep(pauses.pop(0))
    if (found := hashlib.sha256(content).hexdigest()) != sha256:
        raise DataUnavailableError(f"failed its checksum: the sha256 is {found}")
    return content


def _get(url: str, deadline: float) -> bytes:
    import requests
    import urllib3
    from tqdm import tqdm

    timeout = min(SILENCE_SECONDS, fetch_seconds())
    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=timeout) as reply:
            if reply.status_code != 200:
                failure = _PassingError if reply.status_code in _PASSING_STATUSES else DataUnavailableError
                raise failure(f"HTTP {reply.status_code} {reply.reason}")
            name = urlsplit(url).path.rpartition("/")[2]
            size = reply.raw.length_remaining
            with tqdm(
                desc=name, total=size, unit="B", unit_scale=True, leave=False, disable=None
            ) as progress:
                # read1 returns what has arrived, so a trickle cannot outlast the deadline.
                while chunk := reply.raw.read1(2**16, decode_content=True):
                    content += chunk
                    progress.update(reply.raw.tell() - progress.n)
                    if len(content) > limits.MAX_BYTES:
                        raise DataUnavailableError("the reply is larger than any data file may be")
                    if time.monotonic() > deadline:
                        raise DataUnavailableError(
                            f"not done after {fetch_seconds():g} seconds; ELMBENCH_FETCH_SECONDS allows more"
                        )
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
