import pytest

from carl_kiosk.history import History


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return None


@pytest.fixture
def history(tmp_path, url):
    return History(tmp_path, url)
