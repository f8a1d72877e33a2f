"""Downloading one file, with timeouts, retries and a checksum. Import it late: requests loads slowly."""

import hashlib
import sys
import time
from contextlib import suppress

import requests
import urllib3
from tqdm import tqdm

from elmbench.data import limits
from elmbench.data.sources.environment import fetch_seconds
from elmbench.errors import DataUnavailableError

SILENCE_SECONDS = 15.0
RETRY = urllib3.Retry(total=3, backoff_factor=1, status_forcelist=(408, 429, 500, 502, 503, 504))


def download(url: str, checksum: str | None, algorithm: str = "sha256", deadline: float = 0) -> bytes:
    print(f"Downloading {url}", file=sys.stderr)
    content = _get(url, RETRY, deadline or time.monotonic() + fetch_seconds())
    if checksum and (found := hashlib.new(algorithm, content, usedforsecurity=False).hexdigest()) != checksum:
        raise DataUnavailableError(f"failed its checksum: the {algorithm} is {found}")
    return content


def _get(url: str, retry: urllib3.Retry, deadline: float) -> bytes:
    """Get a URL, and try again after a passing failure.

    The retries of `requests` itself would miss a body that is cut off, and would wait past the deadline.
    """
    retry = retry.increment("GET", url)
    timeout, pause = min(SILENCE_SECONDS, fetch_seconds()), retry.get_backoff_time()
    try:
        with requests.get(url, stream=True, timeout=timeout) as reply:
            if reply.status_code == 200:
                return _body(reply, deadline)
        failure = f"HTTP {reply.status_code} {reply.reason}"
        if not retry.is_retry("GET", reply.status_code):
            raise DataUnavailableError(failure)
        with suppress(urllib3.exceptions.InvalidHeader):
            pause = retry.get_retry_after(reply.raw) or pause
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        failure = f"no answer for {timeout:g} seconds"
    except urllib3.exceptions.HTTPError:
        failure = "the reply was cut off"
    except requests.exceptions.SSLError:
        raise DataUnavailableError("no secure connection; the certificate may not be trusted") from None
    except requests.ConnectionError:
        failure = "could not connect"
    except requests.RequestException as error:
        raise DataUnavailableError(str(error)) from None
    if not retry.total or time.monotonic() + pause >= deadline:
        raise DataUnavailableError(failure)
    print(f"  {failure}; trying again in {pause:g} s", file=sys.stderr)
    time.sleep(pause)
    return _get(url, retry, deadline)


def _body(reply: requests.Response, deadline: float) -> bytes:
    content = bytearray()
    with tqdm(total=reply.raw.length_remaining, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        # read1 returns what has arrived, so a trickle cannot outlast the deadline.
        while chunk := reply.raw.read1(2**16, decode_content=True):
            content += chunk
            bar.update(reply.raw.tell() - bar.n)
            if len(content) > limits.MAX_BYTES:
                raise DataUnavailableError("the reply is larger than any data file may be")
            if time.monotonic() > deadline:
                raise out_of_time()
    return bytes(content)


def out_of_time() -> DataUnavailableError:
    seconds = fetch_seconds()
    return DataUnavailableError(f"not done after {seconds:g} seconds; ELMBENCH_FETCH_SECONDS allows more")
