"""A call router for callers with accents.

from brogue import Router

result = Router().route("call.wav")
print(result.accent.label, result.text, result.route.label)
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brogue.api import Router
    from brogue.audio.clip import Audio
    from brogue.errors import BrogueError
    from brogue.hearing.segments import Segment
    from brogue.result import Result
    from brogue.verdict import Verdict

# ONNX Runtime reports its use to Microsoft, unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["Audio", "BrogueError", "Result", "Router", "Segment", "Verdict"]

# Imported on first use, so that `brogue --help` does not wait for NumPy.
_HOMES = {
    "Audio": "audio.clip",
    "BrogueError": "errors",
    "Result": "result",
    "Router": "api",
    "Segment": "hearing.segments",
    "Verdict": "verdict",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'brogue' has no attribute '{name}'")
    return getattr(import_module(f"brogue.{_HOMES[name]}"), name)
