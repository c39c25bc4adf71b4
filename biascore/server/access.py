"""Who may use the server."""

import hmac
import re
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request

from biascore.errors import InputError

# Programs that the user installed. No web page can have such an origin.
INSTALLED = r"(chrome|moz|safari-web)-extension://[\w.-]+|app://obsidian\.md"
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/\s*?#]+")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def origin_of(typed: str) -> str:
    """As a browser would send it."""
    origin = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", typed.lower().rstrip("/"))
    if not _ORIGIN.fullmatch(origin):
        raise InputError(
            f"{typed!r} is not an origin. Give a scheme and a host with no path, such as "
            "https://cms.example.org."
        )
    return origin


@dataclass(frozen=True)
class Access:
    origins: tuple[str, ...] = ()
    hosts: tuple[str, ...] | None = ()  # Allowed beside localhost. None allows any.
    token: str | None = None

    def __post_init__(self) -> None:
        # LibreOffice puts the token in a form without escaping it.
        if self.token is not None and not re.fullmatch(r"[A-Za-z0-9._~-]+", self.token):
            raise InputError("The token must be letters, digits, '.', '_', '~' or '-'. Change it.")

    def check_sender(self, headers: Headers) -> None:
        """A browser sends a form to any site, so a foreign page is refused and not just blinded."""
        host = re.sub(r":\d*$", "", headers.get("host", "")).lower()
        # A page can point its own name at this machine, but the name still shows here.
        if self.hosts is not None and not is_loopback(host) and host not in self.hosts:
            raise HTTPException(
                403,
                "This server does not answer under that host name. Use localhost, or start it "
                "with --allow-host and the name.",
            )
        if "*" in self.origins:
            return
        if (origin := headers.get("origin")) is None:
            # A page's images and scripts are fetched with no Origin.
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        else:
            foreign = origin not in self.origins and not re.fullmatch(INSTALLED, origin)
        if foreign:
            raise HTTPException(
                403,
                "Web pages are not let in unless they are named. Start the server with "
                f"--allow-origin {origin or 'and the origin of the page'}.",
            )

    def check_token(self, request: Request, fields: Mapping[str, str]) -> None:
        if self.token is None:
            return
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = (
            bearer if scheme.lower() == "bearer" else "",
            fields.get("apiKey", ""),
            request.path_params.get("token", ""),
        )
        if not any(hmac.compare_digest(x.strip().encode(), self.token.encode()) for x in given):
            raise HTTPException(
                401,
                "This server needs its token. Give it as your editor's API key with any user name, "
                "in the address as /TOKEN/v2, or in the header 'Authorization: Bearer TOKEN'.",
                {"WWW-Authenticate": "Bearer"},
            )
