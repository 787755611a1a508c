"""Reads the config file, and names the line of whatever is wrong in it."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from brogue.errors import BrogueError
from brogue.web.config import FORMAT, Config
from brogue.yaml_files import Misplaced, entries, yaml_file

USUAL_NAME = Path("brogue.yaml")
NAMES_OR_FILES = ("model", "accent_model", "voice")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def find_config(given: Path | None) -> Path | None:
    return given or (USUAL_NAME if USUAL_NAME.is_file() else None)


def load_config(path: Path | None, options: Mapping[str, Any] | None = None) -> Config:
    """`options` come from the command line and win over the file. Their names may have dots."""
    config = _read(path) if path else Config()
    if not options:
        return config
    settings = config.model_dump(exclude_unset=True)
    for name, value in options.items():
        section, _, last = name.rpartition(".")
        (settings.setdefault(section, {}) if section else settings)[last] = value
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise BrogueError(_complaint(error)) from error


def section_of(field: FieldInfo) -> type[BaseModel] | None:
    """The model of a field that is a section, be it optional or not."""
    kinds = (field.annotation, *get_args(field.annotation))
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)


def _read(path: Path) -> Config:
    not_a_config = f"{path} is not a config. If it holds routes, pass it with --routes."
    if path.suffix.lower() in (".csv", ".tsv"):
        raise BrogueError(not_a_config)
    with yaml_file(path) as top:
        if top is None:
            return Config()
        settings = {name: _value(node) for name, node in _filled(top).items()}
        for key, field in Config.model_fields.items():
            if section_of(field) and settings.get(key, {}) is None:
                del settings[key]  # YAML tools write an empty section as null.
        if isinstance(settings.get("routes"), dict):
            raise BrogueError(not_a_config)
        if str(version := settings.get("version")).isdecimal() and int(version or 0) > FORMAT:
            raise BrogueError(f"{path} is in format {version}, of a newer brogue. Upgrade brogue.")
        try:
            return _anchored(Config.model_validate(settings), path.absolute().parent)
        except ValidationError as error:
            node = top
            for name in error.errors()[0]["loc"]:
                if isinstance(node, yaml.MappingNode):
                    node = entries(node).get(str(name), node)
            raise Misplaced(node, _complaint(error)) from error


def _filled(node: yaml.Node) -> dict[str, yaml.Node]:
    """A name with nothing after it, such as a section whose lines are all comments, is unset."""
    return {
        name: value
        for name, value in entries(node).items()
        if (_filled(value) if isinstance(value, yaml.MappingNode) else value.value != "")
    }


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {name: _value(value) for name, value in _filled(node).items()}
    if isinstance(node, yaml.SequenceNode):
        return [_value(item) for item in node.value]
    if node.value in ("null", "~") and not getattr(node, "style", None):
        return None

    def variable(found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            raise Misplaced(node, f"the environment variable {found[1]} is not set. Set it.")
        return os.environ[found[1]]

    return _VARIABLE.sub(variable, node.value)


def _anchored[Model: BaseModel](section: Model, folder: Path) -> Model:
    """With its paths taken from the config's folder, wherever the server was started."""
    changes: dict[str, Any] = {}
    for name in section.model_fields_set:
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            changes[name] = _anchored(value, folder)
        elif isinstance(value, Path):
            changes[name] = folder / value.expanduser()
        elif name in NAMES_OR_FILES and (file := folder / Path(value).expanduser()).exists():
            changes[name] = str(file)
    return section.model_copy(update=changes)


def _complaint(error: ValidationError) -> str:
    """Of the first fault. It never repeats the value, which may be a secret."""
    fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str)]
    setting = ".".join(names)
    if fault["type"] == "extra_forbidden":
        model: type[BaseModel] = Config
        for name in names[:-1]:
            model = section_of(model.model_fields[name]) or model
        known = list(model.model_fields)
        likely = get_close_matches(names[-1].lower(), known, 1)
        return f"there is no setting `{setting}`. Use {', '.join(likely or known)}."
    reason = {
        "model_type": "indent its settings below it, as `name: value`",
        "tuple_type": "give a list, as in [one, two]",
        "missing": "it is missing. Add it",
    }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"`{setting}`: {reason[0].lower()}{reason[1:]}."
