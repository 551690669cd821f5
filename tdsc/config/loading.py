"""Reads a YAML config, the configs that it extends, and overrides from the command line."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import yaml
from pydantic import ValidationError

from tdsc.config.scoring import ScoreConfig
from tdsc.config.training import ModelConfig, Section
from tdsc.errors import InputError
from tdsc.records import HUB_PREFIX, SHIPPED_MODELS

Config = TypeVar("Config", bound=Section)

_SECTION_OF_MODEL = {
    name: section
    for section in get_args(ModelConfig)
    for name in get_args(section.model_fields["name"].annotation)
}


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would keep only the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{name} is repeated", problem_mark=key.start_mark
                )
            seen.add(name)
        return super().construct_mapping(node, deep)


def load_config(kind: type[Config], path: Path, overrides: Sequence[str] = ()) -> Config:
    """Read a YAML file, then apply overrides such as `training.epochs=3`."""
    values = _read(path, children=())
    for override in overrides:
        _apply(override, values)
    return _validate(kind, values, f"{path} with {' '.join(overrides)}" if overrides else str(path))


def parse_config(kind: type[Config], content: bytes, where: str) -> Config:
    """For YAML that stands alone, with no `extends`."""
    return _validate(kind, _parse_mapping(content, where), where)


def with_values(config: Config, values: Mapping[str, Any], where: str) -> Config:
    """The config with other values under keys such as training.epochs."""
    given = {
        key: value.model_dump(exclude_unset=True) if isinstance(value, Section) else value
        for key, value in config
        if key in config.model_fields_set
    }
    for key, value in values.items():
        section, _, name = key.partition(".")
        given[section] = {**given.get(section, {}), name: value}
    return _validate(type(config), given, where)


def load_score_settings(path: Path | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that a scoring config sets, or a flag of the same name, which comes first."""
    given = {key: x for key, x in flags.items() if key in ScoreConfig.model_fields}
    given = {key: x for key, x in given.items() if x not in (None, False, (), [])}
    settings = (_read_score_settings(path) if path else {}) | given
    return _validate(ScoreConfig, settings, str(path)).model_dump(exclude_unset=True)


def _read_score_settings(path: Path) -> dict[str, Any]:
    """A config's relative paths start at its own folder."""
    settings = load_config(ScoreConfig, path).model_dump(exclude_unset=True)
    for key, words in (("model", SHIPPED_MODELS), ("targets", ())):
        name = settings.get(key)
        if name and name not in words and "://" not in name and not name.startswith(HUB_PREFIX):
            settings[key] = str(path.parent / Path(name).expanduser())
    return settings


def _validate(kind: type[Config], values: dict[str, Any], where: str) -> Config:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = "; ".join(_describe(kind, problem) for problem in error.errors())
        raise InputError(f"{where}: {problems}.") from error


def _read(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        raise InputError(f"{path}: this config extends itself. Break the circle.")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML config.") from error
    values = _parse_mapping(content, str(path))
    parents = values.pop("extends", [])
    merged: dict[str, Any] = {}
    for parent in parents if isinstance(parents, list) else [parents]:
        merged = _merge(merged, _read(path.parent / str(parent), (*children, path.resolve())))
    return _merge(merged, values)


def _merge(old: Any, new: Any) -> Any:
    """Sections merge key by key. Any other value, a list too, is replaced."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return new


def _parse_mapping(content: bytes, where: str) -> dict[str, Any]:
    values = _parse_yaml(content, where) or {}
    if not isinstance(values, dict):
        raise InputError(f"{where}: not a config. Write it as YAML `key: value` lines.")
    return values


def _parse_yaml(content: str | bytes, where: str) -> Any:
    try:
        return yaml.load(content, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", "not UTF-8 text")
        raise InputError(
            f"{where}{line}: not valid YAML ({cause}). "
            + ("Put a value that starts with @ in quotes." if "'@'" in cause else "Mend it.")
        ) from error


def _apply(override: str, values: dict[str, Any]) -> None:
    key, equals, value = override.partition("=")
    if not equals:
        raise InputError(f"{override}: not an override. Write one like training.epochs=3.")
    *sections, name = key.split(".")
    for section in sections:
        values = values.setdefault(section, {})
        if not isinstance(values, dict):
            raise InputError(f"{override}: {section} is a value, not a section. Check the key.")
    values[name] = _parse_yaml(value, override)


def _describe(kind: Any, problem: Any) -> str:
    place = list(problem["loc"])
    if len(place) > 1 and place[0] == "model":  # pydantic puts the model's name next
        kind = _SECTION_OF_MODEL[place.pop(1)]
    elif len(place) > 1:
        kind = kind.model_fields[place[0]].annotation
        kind = get_args(kind)[0] if get_origin(kind) else kind  # a list of them, or one or None
    key = ".".join(map(str, place))
    match problem["type"]:
        case "missing":
            return f"the key {key} is missing"
        case "extra_forbidden":
            return f"unknown key {key} (use one of: {', '.join(kind.model_fields)})"
        case "union_tag_invalid":
            names = ", ".join(_SECTION_OF_MODEL)
            return f"model.name is {problem['input']['name']!r} (use one of: {names})"
        case "string_type":
            return f"{key} is {problem['input']!r}, but should be text; put it in quotes"
        case "value_error":
            in_list = any(isinstance(part, int) for part in place)
            error = str(problem["ctx"]["error"])
            return f"at {key}, {error}" if in_list else error
    return f"{key} is {problem['input']!r}, but {problem['msg'][0].lower()}{problem['msg'][1:]}"
