"""Runs `assistant`, `backup` and `restore`. Each function gives what is to be printed."""

import sys
from argparse import Namespace
from getpass import getpass
from pathlib import Path

from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing
from brogue.store.assistant import backups
from brogue.store.assistant.cards import read_cards
from brogue.store.assistant.desk import Desk
from brogue.store.database import Database
from brogue.web.assistant.setup import config_files, open_desk
from brogue.web.config_file import USUAL_NAME, find_config, load_config


def run_import(args: Namespace) -> str:
    desk = _desk(args)
    if args.file.suffix.lower() in (".ics", ".ical", ".ifb"):
        done, kind = desk.calendar.import_file(args.file), "event"
    else:
        done, kind = desk.contacts.merge(read_cards(args.file), args.group), "contact"
    return f"Added {done.added} {kind}(s), and updated {done.updated}."


def run_contacts(args: Namespace) -> str:
    lines = []
    for each in _desk(args).contacts.all():
        marks = {"priority": each.priority, "PIN": each.has_pin, "voice": each.is_enrolled}
        facts = [*each.numbers, *(name for name, is_so in marks.items() if is_so)]
        line = f"{each.name:<30} {each.group:<7} {', '.join(facts)}".rstrip()
        lines.append("".join(filter(str.isprintable, line)))
    return "\n".join(lines)


def run_export(args: Namespace) -> str:
    if args.file.exists():
        raise BrogueError(f"{args.file} exists already. Give another name.")
    with replacing(args.file) as partial:
        partial.write_bytes(_desk(args).calendar.export())
    return f"Wrote {args.file}."


def run_pin(args: Namespace) -> str:
    desk = _desk(args)
    contact = desk.contacts.named(args.who)
    pin = getpass("New PIN: ") if sys.stdin.isatty() else sys.stdin.readline()
    desk.pins.set(contact.id, pin.strip())
    return f"Set the PIN of {contact.name}."


def run_enrol(args: Namespace) -> str:
    from brogue.calls.assistant.ears import Ears, read_enrolment
    from brogue.web.services import router_for

    desk, router = _desk(args), router_for(load_config(find_config(args.config)))
    contact, recordings = desk.contacts.named(args.who), map(read_enrolment, args.files)
    if not args.consent:
        raise BrogueError(f"ask {contact.name} first, and then pass --consent.")
    enrolment = Ears(router, desk.enrolments).enrol(contact.id, recordings, args.consent)
    return f"Enrolled {contact.name}, with{'' if enrolment.profile else 'out'} a speaker profile."


def run_forget_voice(args: Namespace) -> str:
    desk = _desk(args)
    contact = desk.contacts.named(args.who)
    desk.enrolments.erase(contact.id)
    return f"Nothing is kept of the voice of {contact.name}."


def run_backup(args: Namespace) -> str:
    config = load_config(path := find_config(args.config))
    if isinstance(place := config.database_place, Path) and not place.is_file():
        raise BrogueError(f"there is no database at {place}. Name the server's config: --config.")
    backups.back_up(Database(place), config.data, config_files(path, config), args.file)
    return f"Wrote {args.file}. It holds private messages, and is not encrypted."


def run_restore(args: Namespace) -> str:
    path = args.config or USUAL_NAME
    with backups.unpacked(args.file) as backup:
        backups.restore_config(backup, path)
        config = load_config(find_config(args.config))
        database = Database(config.database_place)
        backups.restore(backup, database, config.data, args.replace)
    return f"Restored {args.file} to {database.name}."


def _desk(args: Namespace) -> Desk:
    return open_desk(load_config(find_config(args.config)))
