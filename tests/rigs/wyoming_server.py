"""The `wyoming` library's own server on loopback, with a script in place of a speech model."""

import asyncio
import threading
from dataclasses import dataclass, field

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStop
from wyoming.event import Event
from wyoming.server import AsyncEventHandler, AsyncTcpServer

#: Replies besides words, events and raw bytes.
HANG_UP, SAY_NOTHING = object(), object()


@dataclass
class Call:
    events: list = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def language(self):
        return Transcribe.from_event(self.events[0]).language

    @property
    def chunks(self):
        return [AudioChunk.from_event(e) for e in self.events if AudioChunk.is_type(e.type)]


class WyomingServer:
    """Each connection gets the next reply, and the last is repeated. A list is sent in order."""

    def __init__(self, *replies):
        self.replies = replies
        self.calls = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = AsyncTcpServer("127.0.0.1", 0)
        self._do(self._server.start(lambda *streams: _Handler(self, *streams)))
        self.uri = f"tcp://127.0.0.1:{self._server._server.sockets[0].getsockname()[1]}"
        self.env = {"CARL_ENGINES_HEAR": "wyoming", "CARL_WYOMING_URI": self.uri}
        return self

    def __exit__(self, *_):
        self._do(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(30)
        self._loop.close()

    async def _stop(self):
        await self._server.stop()
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )

    def _do(self, work):
        asyncio.run_coroutine_threadsafe(work, self._loop).result(30)


class _Handler(AsyncEventHandler):
    def __init__(self, server, reader, writer):
        super().__init__(reader, writer)
        self._reply = server.replies[min(len(server.calls), len(server.replies) - 1)]
        self._call = Call()
        server.calls.append(self._call)

    async def handle_event(self, event):
        self._call.events.append(event)
        if not AudioStop.is_type(event.type) or self._reply is SAY_NOTHING:
            return True
        for reply in self._reply if isinstance(self._reply, list) else [self._reply]:
            match reply:
                case str():
                    await self.write_event(Transcript(reply).event())
                case Event():
                    await self.write_event(reply)
                case bytes():
                    self.writer.write(reply)
        return False

    async def disconnect(self):
        self._call.over.set()
