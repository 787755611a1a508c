"""Every failure as one line with its cause, in the envelope that OpenAI's clients can read."""

from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from brogue.errors import BrogueError
from brogue.store.database import DatabaseDown
from brogue.store.tables import storable


class Cause(BaseModel):
    message: str


class Problem(BaseModel):
    error: Cause


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": {"message": storable(message)}}, status, headers)


def explain_problems(app: FastAPI) -> None:
    @app.exception_handler(BrogueError)
    async def unusable(_: Request, error: BrogueError) -> JSONResponse:
        return problem(503 if isinstance(error, DatabaseDown) else 400, str(error))

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
        return problem(422, f"`{name}`: {fault['msg']}. See /docs.")
