"""How many cores there are, and how numeric libraries are kept to their share."""

import os

THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"),
)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def allowed_threads(wanted: int | None) -> int:
    """What `--threads` comes to: all the cores unless fewer are wanted."""
    return min(wanted or usable_cores(), usable_cores())


def keep_libraries_to_one_thread() -> None:
    """Binds the libraries that are yet to load. brogue spreads its work over cores by itself."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
