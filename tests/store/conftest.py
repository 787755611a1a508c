import pytest
from postgres import postgres  # noqa: F401

from brogue.store.call_log import CallLog
from brogue.store.database import Database


@pytest.fixture(params=["sqlite", "postgresql"])
def place(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "brogue.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(place):
    opened = Database(place)
    yield opened
    opened.close()


@pytest.fixture
def log(database):
    return CallLog(database)
