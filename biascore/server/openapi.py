"""The OpenAPI description, made from the types that the routes read and write."""

from typing import Any

import msgspec

from biascore import __version__
from biascore.report.report import ReportSchema
from biascore.server.answers import Answer, Offered
from biascore.server.bodies import FORM, JSON, PLAIN
from biascore.server.parameters import Article, CheckForm

_REFUSALS = {
    "400": "The request is not understood.",
    "401": "The server was started with a token, and the request lacks it.",
    "403": "The page's origin or the host name is not allowed.",
    "413": "The text or the body is past its limit.",
    "415": "The body is of a type that the route does not take.",
}


class Problem(msgspec.Struct):
    error: str


class Health(msgspec.Struct):
    status: str
    version: str
    model: str


def description() -> dict[str, Any]:
    kinds = (Article, ReportSchema, Problem, CheckForm, Answer, list[Offered], Health)
    schemas, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    article, report, problem, form, answer, languages, health = schemas
    string = {"type": "string"}
    in_query = [
        {"name": name, "in": "query", "schema": schema, "required": name == "language"}
        for name, schema in components["CheckForm"]["properties"].items()
    ]
    analyze = _operation("Analyse an article", report, {JSON: problem})
    check = _operation("Find matches, as LanguageTool does", answer, {PLAIN: string})
    return {
        "openapi": "3.1.0",
        "info": {"title": "biascore", "version": __version__},
        "paths": {
            "/analyze": {"post": analyze | _body({JSON: article, FORM: article, PLAIN: string})},
            "/v2/check": {
                "post": check | _body({FORM: form}),
                "get": check | {"parameters": in_query},
            },
            "/v2/languages": {"get": _operation("List the languages that are checked", languages)},
            "/health": {"get": _operation("Say that the model is loaded and ready", health)},
        },
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(summary: str, result: object, refusal: dict[str, Any] | None = None) -> dict:
    responses = {"200": {"description": "The result.", **_content({JSON: result})}}
    if refusal is None:
        return {"summary": summary, "responses": responses}
    responses |= {
        code: {"description": why, **_content(refusal)} for code, why in _REFUSALS.items()
    }
    return {"summary": summary, "responses": responses, "security": [{}, {"token": []}]}


def _body(schemas: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, **_content(schemas)}}


def _content(schemas: dict[str, Any]) -> dict[str, Any]:
    return {"content": {kind: {"schema": schema} for kind, schema in schemas.items()}}
