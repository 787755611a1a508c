"""Sets up the assistant that a config describes."""

from pathlib import Path

from tzlocal import get_localzone_name

from brogue.errors import BrogueError
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.assistant.desk import Desk
from brogue.store.assistant.pins import new_pin
from brogue.store.database import Database
from brogue.web.config import Config
from brogue.web.config_file import USUAL_NAME, load_config
from brogue.web.starter import write_starter


def open_desk(config: Config, database: Database | None = None) -> Desk:
    if not config.assistant:
        raise BrogueError(
            "this config has no assistant. Name one with --config, or run brogue init --assistant."
        )
    return Desk(
        database or Database(config.database_place),
        config.audio_folder,
        config.assistant.owner,
        config.hours.timezone,
        "fr" if config.languages[:1] == ("fr",) else "en",
    )


def start_assistant(folder: Path, owner: str) -> tuple[Path, str | None]:
    """The new config, and the owner's PIN, unless the folder's data has one already."""
    chosen = {
        "languages": ("en", "fr"),
        "hours.timezone": get_localzone_name() or "UTC",
        "hours.open": {"mon-fri": "09:00-17:00"},
        "limits.call_seconds": 1800,  # An owner may have many messages to hear.
        "assistant.owner": owner,
    }
    load_config(None, chosen)  # A bad name fails before anything is written.
    write_starter(folder, chosen)
    desk = open_desk(load_config(folder / USUAL_NAME))
    pin = None if desk.contacts.get(OWNER_ID).has_pin else new_pin()
    if pin:
        desk.pins.set(OWNER_ID, pin)
    desk.database.close()
    return folder / USUAL_NAME, pin


def config_files(path: Path | None, config: Config) -> list[Path]:
    """The config, and the routes and recorded prompts that lie in its folder."""
    if not path:
        return []
    path, recordings = path.absolute(), config.prompts.recordings
    others = [config.routes, *(sorted(recordings.rglob("*")) if recordings else ())]
    inside = (each for each in others if each and ".." not in each.parts[len(path.parts) - 1 :])
    return [path, *(each for each in inside if each.is_file() and each.is_relative_to(path.parent))]
