"""Options from their sources. Arguments beat the environment, which beats Scrapy's settings."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from linkspider.core.errors import UsageError
from linkspider.options import seeds
from linkspider.options.definition import SPECS, Options
from linkspider.options.values import nearest

_PREFIX = "LINKSPIDER_"
_FROM_SCRAPYD = ("_job", "_version")

# The option's name, how a message should name its source, and its value or values
Given = tuple[str, str, object]


def load(arguments: Mapping[str, object], fallbacks: list[Given] | None = None) -> Options:
    chosen: dict[str, Given] = {}
    for given in (*(fallbacks or ()), *_from_environment(), *_from_arguments(arguments)):
        chosen[given[0]] = given
    options = Options(**{name: parse(*given) for name, given in chosen.items()})
    if not options.seed:
        raise UsageError("no seed: name the URL to start from, such as https://example.com/")
    if (
        len({"broken", "warning", "never"} & set(options.fail_on)) > 1
        and "never" in options.fail_on
    ):
        raise UsageError("fail_on: never cannot stand with broken or warning")
    site = options.site or seeds.site_name(options.seed[0].url)
    return replace(options, site=site, db=options.db if "db" in chosen else home() / f"{site}.db")


def home() -> Path:
    """Where stores are kept."""
    if folder := os.environ.get(f"{_PREFIX}HOME"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("linkspider", appauthor=False)


def parse(name: str, source: str, value: object) -> Any:
    spec = SPECS[name]
    texts = [str(item).strip() for item in (value if isinstance(value, list | tuple) else [value])]
    try:
        if spec.split:
            return tuple(spec.parse(part) for text in texts for part in spec.split(text))
        return spec.parse(texts[-1])
    except ValueError as error:
        raise UsageError(f"{source}: {error}") from None


def _from_arguments(arguments: Mapping[str, object]) -> Iterator[Given]:
    for typed, value in arguments.items():
        name = typed.replace("-", "_")
        if name in SPECS:
            yield name, name, value
        elif typed not in _FROM_SCRAPYD:
            raise UsageError(f"unknown option {typed!r}{nearest(name, SPECS, cutoff=0.4)}")


def _from_environment() -> Iterator[Given]:
    variables = {_PREFIX + name.upper(): name for name in SPECS}
    for variable, value in os.environ.items():
        if variable in variables:
            if value:
                yield variables[variable], variable, value
        elif variable.startswith(_PREFIX):
            # Only a near miss is a mistake: others may be named by env:NAME, or by a container.
            name = variable.removeprefix(_PREFIX).lower()
            if close := get_close_matches(name, SPECS, n=1, cutoff=0.85):
                meant = _PREFIX + close[0].upper()
                raise UsageError(f"unknown variable {variable}; did you mean {meant}?")
