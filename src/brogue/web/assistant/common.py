"""What the assistant's endpoints share."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from fastapi import Depends, UploadFile
from fastapi import Path as InPath

from brogue.calls.assistant.reception import Reception
from brogue.errors import BrogueError
from brogue.web.services import Running

Result = TypeVar("Result")
LARGEST_ID = 2**31 - 1
Id = Annotated[int, InPath(ge=-1, le=LARGEST_ID)]


async def _reception(server: Running) -> Reception:
    assert server.assistant  # These endpoints are mounted only with one.
    return server.assistant


Assistant = Annotated[Reception, Depends(_reception)]


def with_upload(file: UploadFile, read: Callable[[Path], Result]) -> Result:
    """Errors name the file as its sender knows it."""
    with TemporaryDirectory(prefix="brogue-") as folder:
        name = re.sub(r"[^\w.-]", "_", Path(file.filename or "").name).lstrip(".")[-60:]
        path = Path(folder, name or "upload")
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return read(path)
        except BrogueError as error:
            raise type(error)(str(error).replace(f"{folder}/", "")) from error
