"""ONNX Runtime sessions, set up one way for every model."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

import onnxruntime

from brogue.modelfiles.cache import unreadable

# Called before each run of a model on this thread, so that background work can give way.
before_run: ContextVar[Callable[[], None]] = ContextVar("before_run", default=lambda: None)


def cancel_runs_on(unwanted: Event) -> None:
    """Once it is set, this thread's next run of a model raises `CancelledError`."""

    def check() -> None:
        if unwanted.is_set():
            raise CancelledError

    before_run.set(check)


class _Session(onnxruntime.InferenceSession):
    def run(self, *arguments: Any, **options: Any) -> Any:
        before_run.get()()
        return super().run(*arguments, **options)


@cache
def _share_one_arena() -> None:
    """One for each session keeps 170 MB more. With none, page faults slow the encoder."""
    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    with suppress(RuntimeError):  # Another thread, or the user's own program, has made one.
        onnxruntime.create_and_register_allocator(
            onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), onnxruntime.OrtArenaCfg({})
        )


def open_session(path: Path, threads: int, optimise: bool = False) -> onnxruntime.InferenceSession:
    """brogue's own graphs run no faster for being optimised, and take twice as long to open."""
    options = onnxruntime.SessionOptions()
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Shapes change with every clip, so a planned memory pattern would never be reused.
    options.enable_mem_pattern = False
    # Idle workers of one session must not spin while the next session runs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return _Session(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no narrower base class.
        raise unreadable(path, "ONNX model") from error
