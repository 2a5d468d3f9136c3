"""Standing between Carl and a language model's server, to see the requests and keep the replies."""

import json
import re
import select
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import requests

#: The time of day, and the ids that a server gives to calls, differ from run to run.
_PASSING = re.compile(r'It is \w+ \d+ \w+ \d+, [^)]*\)\.|"(?:tool_call_)?id": "(?!E\d)\w+"')
_PATIENCE_SECONDS = 600


class Recorder(HTTPServer):
    """A request that is in the file is answered from it, so a mended parser costs no model time."""

    request_queue_size = 1000

    def __init__(self, server_url: str, file: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        #: The bodies of the requests so far.
        self.asked: list[dict[str, Any]] = []
        self._endpoint = f"{server_url.rstrip('/').removesuffix('/v1')}/v1/chat/completions"
        self._file = file
        self._missed = 0
        lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
        self._kept = {_key(each["request"]): each for each in map(json.loads, lines)}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def missed_count(self) -> int:
        """How many replies came too late, once all that were asked for have come."""
        # Requests are served one at a time, so this one's refusal comes after them all.
        requests.get(self.url, timeout=None)
        return self._missed

    def serve(self, body: dict[str, Any], send: Callable[[int, bytes], bool]) -> None:
        """`send` passes on part of the reply, and says whether Carl is still reading."""
        self.asked.append(body)
        if kept := self._kept.get(_key(body)):
            send(kept["status"], kept["reply"].encode())
            return
        written, was_read = b"", False
        with requests.post(self._endpoint, json=body, timeout=_PATIENCE_SECONDS, stream=True) as r:
            for chunk in r.iter_content(None):
                written += chunk
                is_read = send(r.status_code, chunk)
                # Carl has had enough. If it gave up before the first word, the next run reads it.
                if was_read and not is_read:
                    break
                was_read = is_read
        if r.ok:
            self._missed += not was_read
            kept = {"request": body, "status": r.status_code, "reply": written.decode()}
            self._kept[_key(body)] = kept
            with self._file.open("a", encoding="utf-8") as file:
                print(json.dumps(kept), file=file)


class _Handler(BaseHTTPRequestHandler):
    server: Recorder
    _has_begun = False

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with suppress(requests.RequestException):
            self.server.serve(body, self._send)

    def _send(self, status: int, chunk: bytes) -> bool:
        has_hung_up, _, _ = select.select([self.connection], [], [], 0)
        with suppress(ConnectionError):
            if not self._has_begun:
                self._has_begun = True
                self.send_response(status)
                self.end_headers()
            self.wfile.write(chunk)
        return not has_hung_up

    def log_message(self, *args: object) -> None:
        """Only the figures are printed."""


def _key(body: dict[str, Any]) -> str:
    return _PASSING.sub("", json.dumps(body))
