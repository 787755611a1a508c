"""An attribute that holds a model, which threads that ask together must not each load."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock
from typing import Any


class loaded_once[Value](cached_property[Value]):
    def __init__(self, load: Callable[[Any], Value]) -> None:
        super().__init__(load)
        self._lock = Lock()

    def __get__(self, instance: Any, owner: type | None = None) -> Value:  # type: ignore[override]
        with self._lock:
            return super().__get__(instance, owner)
