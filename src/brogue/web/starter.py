"""What `brogue init` writes: a config that lists every setting, and routes to edit."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing
from brogue.routing.routes_file import DEFAULT_ROUTES
from brogue.tables import read_text
from brogue.web.config import FORMAT, Config
from brogue.web.config_file import USUAL_NAME, section_of

ROUTES_NAME = "routes.yaml"
COMMENT_COLUMN = 34
HEADING = """\
# Settings for `brogue serve`. To change one, take away its # and restart the server.
# Paths start from this file's folder. ${NAME} is read from the environment: use it for secrets.
"""


def write_starter(folder: Path, settings: Mapping[str, object] | None = None) -> list[Path]:
    """Returns the files written. Routes that are there already are kept.

    With `settings`, by dotted name, the config is an assistant's and has no routes.
    """
    config, routes = folder / USUAL_NAME, folder / ROUTES_NAME
    if config.exists():
        raise BrogueError(f"{config} exists already. Edit it, or give another folder.")
    chosen = {"version": FORMAT, "data": "data", **(settings or {"routes": ROUTES_NAME})}
    texts = {config: "\n".join([HEADING, *_lines(Config, chosen, ""), ""])}
    if not (settings or routes.exists()):
        texts[routes] = read_text(DEFAULT_ROUTES)
    for path, text in texts.items():
        with replacing(path) as partial:
            partial.write_text(text, encoding="utf-8")
    return list(texts)


def _lines(model: type[BaseModel], chosen: Mapping[str, object], indent: str) -> Iterator[str]:
    # Plain settings come first, so that none seems to belong to the section above it.
    for name, field in sorted(model.model_fields.items(), key=lambda f: bool(section_of(f[1]))):
        if name == "assistant" and "assistant.owner" not in chosen:
            continue
        if section := section_of(field):
            yield from [] if indent else [""]
            yield _commented(f"{indent}{name}:", field.description)
            own = {key.removeprefix(f"{name}."): chosen[key] for key in chosen if "." in key}
            yield from _lines(section, own, f"{indent}  ")
        elif name in chosen:
            yield _commented(f"{indent}{name}: {_written(chosen[name])}", field.description)
        else:
            default = "" if field.is_required() else _written(field.default)
            yield _commented(f"{indent}# {name}: {default}".rstrip(), field.description)


def _written(value: object) -> str:
    if not isinstance(value, str | int | float | tuple | dict):
        return ""
    return yaml.safe_dump(
        [to_jsonable_python(value)], default_flow_style=True, allow_unicode=True, width=1000
    ).strip()[1:-1]


def _commented(line: str, description: str | None) -> str:
    return f"{line:<{COMMENT_COLUMN}}  # {description}" if description else line
