"""Scripted agents for a debate, and a web whose every site is one loopback server."""

import socket
import threading
import time
from datetime import date

from carl_kiosk.check import Progress
from carl_kiosk.core.facts import Fact, Spot
from carl_kiosk.core.ratings import Alignment, Exhibit
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.online.fetch import Network
from carl_kiosk.modes.debate.agent_pool import AgentPool
from carl_kiosk.modes.debate.agents import Item, Tool

TODAY = date(2026, 12, 1)


def item(snippet, side="neutral", score=0.9, publisher="A book", as_of="2026-10", finding=""):
    url = f"https://{publisher}/page" if "." in publisher else None
    return Item(Exhibit(publisher, url, as_of, snippet, Alignment(side), score), finding)


def agent_pool(corpus=None, web=None, context=None):
    agents = {Tool.CORPUS: corpus, Tool.WEB: web, Tool.CONTEXT: context}
    return AgentPool({tool: [agent] for tool, agent in agents.items() if agent}, lambda: TODAY)


def check(checker, sentence, progress=None):
    spot = Spot.claim(sentence, Utterance(sentence))
    fact = Fact.of(1, spot)
    return checker.check(fact, progress or Progress())


class Scripted:
    """Reports its items, waits for `until` if given, and then reports those for `later`."""

    def __init__(self, *items, until=None, later=(), on_device=False, error=None):
        self.orders = []
        self._script = items, until, later, on_device, error

    def run(self, errand):
        items, until, later, errand.is_on_device, error = self._script
        self.orders.append(errand.order)
        errand.items += items
        if isinstance(until, threading.Event | threading.Barrier):
            until.wait(20)
        elif until:
            time.sleep(until)
        if error:
            raise error
        errand.items += later


class Loopback(Network):
    """Whatever address is asked for, the only connection ever made is to `port` on loopback."""

    #: It stands for any public address, and is never dialled.
    PUBLIC = "11.22.33.44"

    def __init__(self, port):
        self.port = port
        #: By name, for those that are not simply public.
        self.addresses = {}
        self.resolved, self.asked_for = [], []

    def resolve(self, host):
        self.resolved.append(host)
        return self.addresses.get(host, [self.PUBLIC])

    def connect(self, address, port, seconds):
        self.asked_for.append((address, port))
        return socket.create_connection(("127.0.0.1", self.port), seconds)
