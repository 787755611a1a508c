"""Everything in one zip file: the database as SQLite, the audio, and the config's own files."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, delete, func, insert, select

from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.assistant.tables import contacts, events, messages
from brogue.store.database import Database
from brogue.store.tables import calls, corrections, metadata

DATABASE, CONFIG_NAME, CONFIG, DATA = "brogue.db", "brogue.yaml", "config", "data"
AUDIO_FOLDERS = ("audio", "messages")
BATCH = 2000  # rows copied at a time
# Sign-ins and notices on their way belong to the moment, and are not brought back.
_TABLES = [table for table in metadata.sorted_tables if table.name not in ("tickets", "outbox")]


def back_up(database: Database, data: Path, config_files: Sequence[Path], archive: Path) -> None:
    """A server may be running. `config_files` are the config, and then files in its folder."""
    if archive.exists():
        raise BrogueError(f"{archive} exists already. Give another name.")
    with replacing(archive) as partial, TemporaryDirectory(dir=archive.parent) as scratch:
        with (
            closing(Database(Path(scratch, DATABASE))) as copy,
            database.transaction() as source,
            copy.transaction() as target,
        ):
            snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            source.exec_driver_sql("BEGIN" if database.is_sqlite else snapshot)
            _copy(source, target)
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            zipped.write(Path(scratch, DATABASE), DATABASE)
            for path in config_files[:1]:
                zipped.write(path, CONFIG_NAME)
            for path in config_files[1:]:
                zipped.write(path, CONFIG / path.relative_to(config_files[0].parent))
            for path in (path for name in AUDIO_FOLDERS for path in (data / name).glob("*.wav")):
                zipped.write(path, DATA / path.relative_to(data))


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    """A folder with the archive's files, every checksum passed."""
    with TemporaryDirectory(prefix="brogue-") as scratch:
        try:
            with zipfile.ZipFile(archive) as zipped:
                zipped.getinfo(DATABASE)
                zipped.extractall(scratch)
        except OSError as error:
            raise BrogueError(f"cannot unpack {archive}: {error.strerror}.") from error
        except Exception as error:  # Damage shows as any of zipfile's and zlib's errors.
            raise BrogueError(
                f"{archive} is not a whole backup of brogue. Give another."
            ) from error
        yield Path(scratch)


def restore_config(backup: Path, config: Path) -> None:
    """As `config`, with its own files beside it. Files that are there already are kept."""
    if (saved := backup / CONFIG_NAME).is_file():
        (backup / CONFIG).mkdir(exist_ok=True)
        saved.replace(backup / CONFIG / config.name)
    _move_files(backup / CONFIG, config.parent)


def restore(backup: Path, database: Database, data: Path, replace: bool = False) -> None:
    """Opening the backup's database brings that of an older release up to date."""
    with (
        closing(Database(backup / DATABASE)) as copy,
        copy.transaction() as source,
        database.transaction() as target,
    ):
        if not replace and _is_in_use(target):
            raise BrogueError(f"{database.name} is in use. Pass --replace to overwrite all of it.")
        for table in reversed(metadata.sorted_tables):
            target.execute(delete(table))
        _copy(source, target)
        for table in () if database.is_sqlite else _TABLES:
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                target.execute(select(func.setval(sequence, func.greatest(func.max(column), 1))))
        _move_files(backup / DATA, data)
    database.scrub()


def _is_in_use(connection: Connection) -> bool:
    others = select(contacts.c.id).where(contacts.c.id != OWNER_ID)
    queries = [others, *map(select, (messages, events, calls, corrections))]
    return any(connection.execute(query.limit(1)).first() for query in queries)


def _copy(source: Connection, target: Connection) -> None:
    for table in _TABLES:
        rows = source.execute(select(table).execution_options(yield_per=BATCH)).mappings()
        for batch in rows.partitions():
            target.execute(insert(table), [*map(dict, batch)])


def _move_files(source: Path, folder: Path) -> None:
    for path in sorted(source.rglob("*")):
        if path.is_file() and not (target := folder / path.relative_to(source)).exists():
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.chmod(0o600)
            with replacing(target) as partial:
                shutil.move(path, partial)
