"""Runs `serve`, `init` and `erase`."""

import json
import logging
import shlex
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from brogue.errors import BrogueError
from brogue.web.config_file import find_config, load_config

SETTING_OF_OPTION = {"sip": "sip.listen"} | {
    name: name
    for name in (
        *("port", "host", "routes", "model", "accent_model", "recognizer"),
        *("languages", "emotion", "threads"),
    )
}
LINE_NAMES = {"sip": "SIP", "audiosocket": "AudioSocket"}


def serve(args: Namespace) -> int:
    path = find_config(args.config)
    given = {setting: getattr(args, option) for option, setting in SETTING_OF_OPTION.items()}
    config = load_config(path, {name: value for name, value in given.items() if value is not None})
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%F %T")
    logging.getLogger("brogue").setLevel(logging.INFO)

    from brogue.web import server

    def announce(at: server.Listening) -> None:
        rows = {
            "Console": at.link if at.link != at.url else f"{at.url}  (sign in with BROGUE_TOKEN)",
            "API": f"{at.url}/docs",
            **{LINE_NAMES.get(name, name): address for name, address in at.lines.items()},
            "Config": path or "none; `brogue init` writes one",
            **(
                {"Assistant": f"for {config.assistant.owner}, in {config.hours.timezone} time"}
                if config.assistant
                else {"Routes": config.routes or "the default ones"}
            ),
            "Call log": f"{at.database}, kept for {config.retention.call_days:g} days",
        }
        table = "".join(f"\n  {name:<13}{value}" for name, value in rows.items())
        print(json.dumps(asdict(at)) if args.json else f"brogue is ready.{table}", flush=True)

    server.serve(config, announce)
    return 0


def init(args: Namespace) -> int:
    if args.assistant or args.owner:
        return _init_assistant(args)
    from brogue.web.starter import write_starter

    written = write_starter(args.folder)
    print(f"Wrote {' and '.join(map(str, written))}.")
    print(f"Edit the routes, then run: brogue serve {shlex.quote(str(written[0]))}")
    return 0


def _init_assistant(args: Namespace) -> int:
    from brogue.web.assistant.setup import start_assistant

    config, pin = start_assistant(args.folder, owner := args.owner or "Alex")
    print(f"Wrote {config}, for the assistant of {owner}. Check its time zone and name.")
    print(f"The owner's PIN is {pin}. It is not shown again." if pin else "The PIN is as it was.")
    print(f"Run: brogue serve {shlex.quote(str(config))}")
    print("Then call from the console's Phone page. As the owner, press * and key the PIN.")
    return 0


def erase(args: Namespace) -> int:
    from brogue.store import forgetting
    from brogue.store.database import Database

    config = load_config(find_config(args.config))
    if isinstance(place := config.database_place, Path) and not place.is_file():
        raise BrogueError(f"there is no call log at {place}. Name the server's config: --config.")
    database = Database(place)
    erased = forgetting.erase(database, config.audio_folder, args.caller, args.dry_run)
    if not (erased.spellings or erased.messages or erased.voices):
        raise BrogueError(
            f"{database.name} holds nothing of '{args.caller}'. Check the number and --config."
        )
    # Callers choose these, so control characters are spelt out.
    names = ", ".join(map(repr, erased.spellings or [args.caller]))
    summary = (
        f"{'Would erase' if args.dry_run else 'Erased'} {erased.calls} call(s), "
        f"{erased.corrections} correction(s) and {erased.audio_files} audio file(s) of {names}."
    )
    if erased.messages or erased.voices:
        summary += f" So too {erased.messages} message(s) and {erased.voices} enrolled voice(s)."
    print(json.dumps(asdict(erased)) if args.json else summary)
    return 0
