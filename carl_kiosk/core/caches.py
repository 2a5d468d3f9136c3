"""Caches whose keys come from the talk. They are all emptied whenever any talk is forgotten."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakSet

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_caches: WeakSet[Any] = WeakSet()


def talk_cache(
    size: int,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """As `lru_cache`."""

    def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        _caches.add(wrapper := lru_cache(size)(function))
        return cast(Callable[Arguments, Result], wrapper)

    return cached


def forget() -> None:
    for cache in _caches.copy():
        cache.cache_clear()
    # Some patterns are built from the words that were said.
    re.purge()
