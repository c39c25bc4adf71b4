"""The routes. No text is logged or written to disk."""

import asyncio
import json
import logging
import re
import socket
import traceback
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from biascore import __version__
from biascore.errors import InputError
from biascore.server.access import INSTALLED, Access
from biascore.server.answers import LANGUAGES
from biascore.server.bodies import JSON, MAX_BODY_BYTES, read_article, read_body, read_fields
from biascore.server.checker import Checker
from biascore.server.openapi import Health, Problem, description
from biascore.server.parameters import Article, check_length, declared, read_check
from biascore.server.upstream import Upstream, merged, wants_spelling

_ROUTES = "Use /v2/check, GET /v2/languages, POST /analyze, GET /health or GET /openapi.json."
_log = logging.getLogger(__name__)


def create_app(checker: Checker, access: Access, upstream: Upstream | None = None) -> Starlette:
    async def check(request: Request) -> Response:
        fields = await run_in_threadpool(read_fields, request, await read_body(request))
        access.check_token(request, fields)
        asked = await run_in_threadpool(read_check, fields)
        ours = run_in_threadpool(checker.check, asked)
        if upstream is None or not wants_spelling(asked):
            return _json(await ours)
        return _json(merged(*await asyncio.gather(ours, upstream.spelling(asked)), asked))

    async def analyze(request: Request) -> Response:
        return await run_in_threadpool(report_on, request, await read_body(request))

    def report_on(request: Request, body: bytes) -> Response:
        fields, content = read_article(request, body)
        access.check_token(request, fields)
        article = declared(content, Article, "The request")
        check_length(article.text)
        # Escapes half of an emoji, on which the quicker encoder would fail.
        return Response(json.dumps(checker.report(article)), media_type=JSON)

    async def admit(request: Request, call_next: RequestResponseEndpoint) -> Response:
        try:
            access.check_sender(request.headers)
        except HTTPException as refusal:
            return _error(request, refusal)
        # An address that was typed with a final slash reaches us with two.
        request.scope["path"] = re.sub("/+", "/", request.scope["path"]).removesuffix("/") or "/"
        return await call_next(request)

    routes: list[BaseRoute] = [
        Route("/v2/check", check, methods=["GET", "POST"]),
        Route("/analyze", analyze, methods=["POST"]),
        # Clients ask for these without their token, and they hold nobody's text.
        _fixed("/v2/languages", LANGUAGES),
        _fixed("/health", Health("ok", __version__, checker.detector)),
        _fixed("/openapi.json", description()),
    ]
    if access.token is not None:
        # Many clients have no place for a key, but all of them take an address.
        routes.append(Mount("/{token}", routes=[*routes]))
    middleware = [
        Middleware(BaseHTTPMiddleware, dispatch=admit),
        Middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_origin_regex=INSTALLED,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            allow_private_network=True,
        ),
        Middleware(BaseHTTPMiddleware, dispatch=_explain_errors),
    ]
    handlers: Any = {HTTPException: _error}
    return Starlette(routes=routes, middleware=middleware, exception_handlers=handlers)


def server_of(app: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        access_log=False,  # A GET has its text in the address.
        log_level="critical",
        lifespan="off",
        ws="none",
        http="h11",  # The other parser fails on an address longer than 64 KB.
        h11_max_incomplete_event_size=MAX_BODY_BYTES,
    )
    return uvicorn.Server(config)


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        raise InputError(f"{error.strerror}. Choose another --port or --address.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or an answer waits 40 ms.
    return listener


async def _explain_errors(request: Request, call_next: RequestResponseEndpoint) -> Response:
    try:
        return await call_next(request)
    except (InputError, ClientDisconnect) as error:
        return _error(request, HTTPException(400, str(error)))
    except Exception as error:
        # The error's own message might quote the text, so only its kind and place are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        _log.error("A request failed with %s:\n%s", type(error).__name__, place)
        return _error(request, HTTPException(500, "The server failed. Its log says where."))


def _error(request: Request, error: HTTPException) -> Response:
    """LanguageTool's clients show an error's body as it is."""
    status, headers = error.status_code, error.headers
    message = f"{error.detail}. {_ROUTES}" if status in (404, 405) else error.detail
    if request.scope["path"].endswith("/analyze"):
        return Response(msgspec.json.encode(Problem(message)), status, headers, JSON)
    return PlainTextResponse(f"Error: {message}", status, headers)


def _fixed(path: str, content: object) -> Route:
    async def answer(request: Request) -> Response:
        return _json(content)

    return Route(path, answer)


def _json(content: object) -> Response:
    # A browser would otherwise keep the answer to a GET on disk, under the text.
    return Response(msgspec.json.encode(content), 200, {"Cache-Control": "no-store"}, JSON)
