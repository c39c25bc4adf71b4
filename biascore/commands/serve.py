"""`biascore serve`"""

from typing import Annotated

from cyclopts import Parameter

import biascore
from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models.inference_queue import enable_queue
from biascore.models.registry import DEFAULT
from biascore.report.levels import NEWS


def serve(
    *,
    port: options.Port = 8081,
    address: str = "localhost",
    token: Annotated[str | None, Parameter(env_var="BIASCORE_TOKEN")] = None,
    allow_origin: tuple[str, ...] = (),
    allow_host: tuple[str, ...] = (),
    upstream: str | None = None,
    profile: options.Profile = NEWS,
    style: options.StyleFiles = (),
    no_pack: options.PacksOff = (),
    threshold: options.Threshold = None,
    detector: options.Detector = DEFAULT,
    types: options.Types = DEFAULT,
    device: options.Device = "auto",
) -> None:
    """Underline findings in any editor that can use a LanguageTool server.

    It answers /v2/check, /v2/languages and /analyze. No text is logged or written to disk.

    Args:
        address: Only this computer can reach localhost.
        token: Answer only clients that give this key.
        allow_origin: Let in the pages of a site, such as https://cms.example.org. May be repeated.
        allow_host: Answer under this host name too, as behind a proxy. May be repeated.
        upstream: Send each text to this LanguageTool server too, and add its spelling matches.
    """
    from biascore.server.access import Access, is_loopback, origin_of
    from biascore.server.app import Server, create_app
    from biascore.server.checker import Checker
    from biascore.server.upstream import Upstream

    # The name can also stand for an IPv6 address, which many containers cannot listen on.
    address = "127.0.0.1" if address == "localhost" else address
    private = is_loopback(address)
    hosts = tuple(name.lower() for name in allow_host)
    access = Access(tuple(map(origin_of, allow_origin)), hosts if private or hosts else None, token)
    speller = Upstream(upstream) if upstream else None
    if speller and is_loopback(speller.url.host) and speller.url.port == port:
        raise InputError(
            f"--upstream names this server's own port, {port}. Run LanguageTool on "
            "another, or give --port."
        )
    rules = options.read_style(style, no_pack)
    analyzer = biascore.load(detector=detector, types=types, device=device)
    checker = Checker(analyzer, rules, threshold, profile)
    enable_queue()
    checker.warm_up()
    notes = list(analyzer.detector.warnings)
    if speller:
        notes.append(f"Each text is also sent to {speller.url.netloc.decode()}, for spelling.")
    if not private and access.token is None:
        notes.append("Anyone who can reach this address can use the server. Guard it with --token.")

    def announce(port: int) -> None:
        for note in notes:
            complain(note)
        host = f"[{address}]" if ":" in address else address
        print(f"Listening on http://{host}:{port} with the model {checker.detector}.")
        print(
            "Give an editor that address. LibreOffice and the browser add-on need /v2 after it.",
            flush=True,
        )

    Server(create_app(checker, access, speller), address, port, announce).run()
