"""From a request's bytes to its fields. Nothing is spooled to disk."""

import codecs
import re
from email.message import Message
from urllib.parse import parse_qsl

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from biascore.errors import InputError
from biascore.server.parameters import Article, CheckForm, parsed
from biascore.text.decoding import decode, require_text
from biascore.text.formats.limits import MEGABYTE

JSON, FORM, PLAIN = "application/json", "application/x-www-form-urlencoded", "text/plain"
MAX_BODY_BYTES = 4 * MEGABYTE  # The longest text fits, even with every character escaped.
_MOST_FIELDS = 100
_KNOWN_FIELDS = {
    *(field.encode_name for kind in (Article, CheckForm) for field in msgspec.structs.fields(kind)),
    *("username", "apiKey", "dicts", "motherTongue", "useragent"),
}
_ESCAPE = "Write & in the text as %26 and + as %2B, as curl's --data-urlencode does."
_OLD_LIBREOFFICE = re.compile(
    r"text=(?P<text>.*)&language=(?P<language>[\w-]+)(?:&username=[^&]*&apiKey=(?P<apiKey>[^&]*))?",
    re.DOTALL,
)


async def read_body(request: Request) -> bytes:
    too_large = HTTPException(
        413, f"The request is past the limit of {MAX_BODY_BYTES // MEGABYTE} MB. Send less at once."
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)


def read_fields(request: Request, body: bytes) -> dict[str, str]:
    """Starlette's own reader takes unescaped UTF-8 for Latin-1, and spools large parts to disk."""
    kind, charset = _content_type(request)
    form = _decoded(body, charset or "utf-8") if kind in (FORM, PLAIN) else ""
    # LibreOffice 7.4 names no agent and escapes nothing, so "AT&T" would end its text.
    unescaped = " " in form and "user-agent" not in request.headers
    if unescaped and (found := _OLD_LIBREOFFICE.fullmatch(form)):
        return found.groupdict("")
    query = _decoded(request.scope["query_string"], "utf-8")
    return _parsed_form(query, "utf-8") | _parsed_form(form, charset or "utf-8")


def read_article(request: Request, body: bytes) -> tuple[dict[str, str], object]:
    """The fields, and all that was sent to /analyze, not yet validated."""
    kind, charset = _content_type(request)
    fields = read_fields(request, body if kind == FORM else b"")
    if kind == JSON:
        content = parsed(_decoded(body, charset) if charset else body, "The body")
        return fields, fields | content if isinstance(content, dict) else content
    if kind == PLAIN:
        text = _decoded(body, charset) if charset else decode(body, "The body")
        require_text(text, "The body")
        return fields, fields | {"text": text}
    if kind == FORM and "text" in fields:
        return fields, fields
    raise HTTPException(
        400 if kind == FORM else 415,
        f"Set Content-Type to {PLAIN} and send the article itself, or to {JSON} and send "
        '{"text": "..."}. A form needs a field named text.',
    )


def _content_type(request: Request) -> tuple[str, str | None]:
    header = Message()
    header["content-type"] = request.headers.get("content-type", PLAIN)
    charset = header.get_content_charset() or None
    try:
        # As in browsers, since such texts often hold Windows' curly quotation marks.
        if charset and codecs.lookup(charset).name == "iso8859-1":
            charset = "windows-1252"
        "a".encode(charset or "utf-8")  # Some codecs, such as base64, are not for text.
    except (LookupError, ValueError) as error:
        raise HTTPException(415, f"The charset {charset!r} is not known. Send UTF-8.") from error
    return header.get_content_type(), charset


def _decoded(data: bytes, charset: str) -> str:
    try:
        return data.decode(charset).removeprefix("\ufeff")
    except UnicodeError as error:
        raise _misdeclared(charset) from error


def _misdeclared(charset: str) -> InputError:
    return InputError(f"The request is not in {charset.upper()}. Name its charset in Content-Type.")


def _parsed_form(form: str, charset: str) -> dict[str, str]:
    """Refuses a form whose text an unescaped & or + may have cut short or changed."""
    try:
        pairs = parse_qsl(form, True, False, charset, "strict", _MOST_FIELDS)
    except UnicodeError as error:
        raise _misdeclared(charset) from error
    except ValueError as error:
        raise InputError(f"There are too many parameters. {_ESCAPE}") from error
    names = [name for name, _ in pairs]
    texts = names.count("text") + names.count("data")
    if " " in form:  # No escaped form has a space.
        damaged = "+" in form or form.endswith("&") or not _KNOWN_FIELDS.issuperset(names)
    else:
        damaged = any(piece and "=" not in piece for piece in form.split("&"))
    if (texts and damaged) or names.count("text") > 1:
        raise InputError(f"The text is not escaped, so part of it would be lost. {_ESCAPE}")
    return dict(pairs)
