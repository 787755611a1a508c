"""Where the small models that ship with the package lie."""

from pathlib import Path

BUNDLED_FOLDER = Path(__file__).parents[1] / "data"
