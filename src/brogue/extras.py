"""The optional parts of an installation."""

from importlib.util import find_spec

from brogue.errors import BrogueError

# Each extra, with what it is for and the modules that it brings.
EXTRAS = {
    "sip": ("SIP", ("aiosipua", "aiortp", "pylibsrtp")),
    "voice": ("Speaking new prompts", ("piper_tts",)),
    "postgres": ("PostgreSQL", ("psycopg",)),
    "parquet": ("Parquet", ("pyarrow",)),
    "dask": ("Running on a cluster", ("distributed",)),
    "lab": ("Running the papers' methods", ("numba",)),
    "train": ("Training a network or an adapter", ("torch",)),
}


def require(extra: str) -> None:
    purpose, modules = EXTRAS[extra]
    if not all(map(find_spec, modules)):
        # pip sees that brogue is there, and fetches only what the extra adds.
        raise BrogueError(
            f"{purpose} needs the `{extra}` extra. Run: pip install 'brogue[{extra}]'"
        )
