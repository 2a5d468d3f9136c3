import sqlite3
from contextlib import closing

import pytest

from carl_kiosk.app.settings import load
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.knowledge.store import Store, write_articles
from carl_kiosk.providers.local.engines import LocalEngines


@pytest.fixture(scope="session")
def engines():
    """With the real models, which the first run downloads."""
    return LocalEngines(load(), print)


@pytest.fixture(scope="session")
def sources_of(tmp_path_factory):
    def stored(articles):
        path = tmp_path_factory.mktemp("articles") / "store.db"
        with closing(sqlite3.connect(path)) as connection, connection:
            write_articles(connection, articles)
        return Sources([Store(path)])

    return stored
