"""One stretch of speech on one connection: servers hang up after each transcript.

The protocol: https://github.com/OHF-Voice/wyoming
"""

import io
import logging
import socket
import threading
import time
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO, cast
from urllib.parse import urlsplit

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import read_event, write_event

from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.sse import Json
from carl_kiosk.net.threads import started
from carl_kiosk.providers.streaming.wire import pcm
from carl_kiosk.providers.wyoming.provider import SERVICE

log = logging.getLogger(__name__)

#: The rate, the bytes in a sample, and the channels.
_FORMAT = (SAMPLE_RATE, 2, 1)
_POLL_SECONDS = 0.05
_MOST_REPLY_BYTES = 1 << 20
_LOGGED_CHARACTERS = 200
#: The server may object to this one stretch alone, so it is not left for long.
_REFUSED_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class Timing:
    #: With the look-up of the server's name.
    connect_seconds: float = 5.0
    #: From the end of the sound. Later words would be stale before they were checked.
    reply_seconds: float = 20.0


class Request:
    """A thread of its own has the socket, as a name look-up has no deadline and cannot be ended."""

    def __init__(
        self, uri: str, language: str | None, timing: Timing, cancelled: threading.Event
    ) -> None:
        self._uri = urlsplit(uri)
        self._language = language
        self._timing = timing
        self._cancelled = cancelled
        self._abandoned = threading.Event()
        self._socket: socket.socket | None = None
        #: When to give up on the step under way, and what has then gone wrong.
        self._deadline: tuple[float, Cause] | None = None

    def transcribe(self, speech: Speech) -> str:
        """The words, or none if it was cancelled. Raises Outage."""
        self._allow(self._timing.connect_seconds, Cause.NETWORK)
        words = started("wyoming", lambda: self._exchange(speech))
        try:
            while not (wait([words], _POLL_SECONDS).done or self._cancelled.is_set()):
                if (deadline := self._deadline) and time.monotonic() > deadline[0]:
                    raise Outage(SERVICE, deadline[1])
            return "" if self._cancelled.is_set() else words.result()
        finally:
            self._abandoned.set()
            if self._socket:
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)

    def _allow(self, seconds: float, cause: Cause) -> None:
        self._deadline = time.monotonic() + seconds, cause

    def _exchange(self, speech: Speech) -> str:
        try:
            address = (self._uri.hostname, self._uri.port or 0)
            link = self._socket = socket.create_connection(address, self._timing.connect_seconds)
        except (OSError, UnicodeError) as error:
            raise Outage(SERVICE, Cause.NETWORK) from error
        # The speaker may take as long as they like; each write has the socket's own deadline.
        self._deadline = None
        try:
            with link:
                link.settimeout(self._timing.reply_seconds)
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                # A server that has hung up may first have said why.
                with suppress(ConnectionError), link.makefile("wb") as stream:
                    if not self._send(speech, cast(BinaryIO, stream)):
                        return ""
                self._allow(self._timing.reply_seconds, Cause.SLOW)
                return _transcript(io.BufferedReader(_BoundedReader(link)))
        except TimeoutError as error:
            raise Outage(SERVICE, Cause.SLOW) from error
        except OSError as error:
            raise Outage(SERVICE, Cause.BUSY) from error

    def _send(self, speech: Speech, stream: BinaryIO) -> bool:
        """The sound goes as it is spoken. False if that was cut short."""
        write_event(Transcribe(language=self._language).event(), stream)
        write_event(AudioStart(*_FORMAT).event(), stream)
        for chunk in speech:
            if self._cancelled.is_set() or self._abandoned.is_set():
                return False
            write_event(AudioChunk(*_FORMAT, pcm(chunk)).event(), stream)
        write_event(AudioStop().event(), stream)
        return True


class _BoundedReader(io.RawIOBase):
    """The library reads as much as a server cares to send."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._bytes_left = _MOST_REPLY_BYTES

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._bytes_left:
            return 0
        count = self._link.recv_into(buffer, min(len(buffer), self._bytes_left))
        self._bytes_left -= count
        return count


def _transcript(stream: BinaryIO) -> str:
    """A streaming server's drafts are passed over: it too ends with a whole transcript."""
    # The library trusts the shape of what it reads.
    with suppress(AttributeError, KeyError, TypeError, MemoryError, OverflowError, RecursionError):
        while event := read_event(stream):
            if Transcript.is_type(event.type):
                return Json(Transcript.from_event(event).text).line
            if Error.is_type(event.type):
                reason = Json(Error.from_event(event).text).line[:_LOGGED_CHARACTERS]
                log.warning("The Wyoming server refused a request: %r", reason)
                raise Outage(SERVICE, Cause.REFUSED, _REFUSED_SECONDS)
    raise Outage(SERVICE, Cause.BUSY)
