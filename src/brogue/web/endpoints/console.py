"""The console's page, and signing in and out of it."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import FileResponse, RedirectResponse, Response

from brogue.web.gate import COOKIE, LOGIN
from brogue.web.services import Running
from brogue.web.sessions import SESSION_SECONDS

FOLDER = Path(__file__).parents[1] / "console"

router = APIRouter()


@router.get("/")
def console(request: Request, server: Running) -> Response:
    if server.sessions.is_open(request.cookies.get(COOKIE, "")):
        return FileResponse(FOLDER / "index.html")
    return FileResponse(FOLDER / "login.html", 401)


@router.get("/docs")
async def docs() -> Response:
    return RedirectResponse("/#/api")


@router.get(LOGIN)
def follow_link(request: Request, server: Running, token: str = "") -> Response:
    """The redirect takes the token out of the address bar."""
    if not server.sessions.is_token(token):
        return RedirectResponse("/#wrong", 303)
    response = RedirectResponse("/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(
        COOKIE, server.sessions.begin(), SESSION_SECONDS, secure=secure, httponly=True
    )
    return response


@router.post(LOGIN)
def sign_in(request: Request, server: Running, token: Annotated[str, Form()] = "") -> Response:
    return follow_link(request, server, token)


@router.post("/logout")
def sign_out(request: Request, server: Running) -> Response:
    server.sessions.end(request.cookies.get(COOKIE, ""))
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
