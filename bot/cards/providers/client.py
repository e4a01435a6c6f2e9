"""A rate-limited HTTP client for one provider."""

import json
import time
from dataclasses import dataclass
from importlib.metadata import version
from typing import IO, Any, cast
from urllib.parse import urljoin, urlsplit
from urllib.request import Request, urlopen


@dataclass(frozen=True)
class ProviderClient:
    address: str
    pause: float = 0.11
    """The delay in seconds before each request. The strictest provider allows ten requests per second."""
    timeout: float = 60
    """The socket timeout in seconds."""

    def open(self, path: str, *, post: object = None) -> IO[bytes]:
        """Return the response stream for `path`.

        Errors are not retried: Scryfall and YGOPRODeck ban for that.
        """
        url = urljoin(self.address.rstrip("/") + "/", path)
        if urlsplit(url).scheme != urlsplit(self.address).scheme:
            raise ValueError(f"it points to {url}")
        headers = {"User-Agent": f"DrawOdds/{version('drawodds')}", "Accept": "application/json, */*;q=0.8"}
        body = None
        if post is not None:
            body = json.dumps(post).encode()
            headers["Content-Type"] = "application/json"
        time.sleep(self.pause)
        return cast(IO[bytes], urlopen(Request(url, body, headers), timeout=self.timeout))

    def fetch_json(self, path: str, *, post: object = None) -> Any:
        with self.open(path, post=post) as response:
            return json.load(response)
