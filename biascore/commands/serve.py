"""`biascore serve`"""

from typing import Annotated

from cyclopts import Parameter

from biascore.commands import options
from biascore.errors import InputError, complain
from biascore.models.inference_queue import enable_queue


def serve(
    *,
    port: options.Port = 8081,
    address: str = "localhost",
    token: Annotated[str | None, Parameter(env_var="BIASCORE_TOKEN")] = None,
    allow_origin: tuple[str, ...] = (),
    allow_host: tuple[str, ...] = (),
    upstream: str | None = None,
    how: options.Checking = options.AS_USUAL,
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
    from biascore.server.app import create_app, listen, server_of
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
    rules, analyzer = how.read_style(), how.load()
    checker = Checker(analyzer, rules, how.threshold, how.profile)
    enable_queue()
    checker.warm_up()
    for warning in analyzer.detector.warnings:
        complain(warning)
    if speller:
        complain(f"Each text is also sent to {speller.url.netloc.decode()}, for spelling.")
    if not private and access.token is None:
        complain("Anyone who can reach this address can use the server. Guard it with --token.")
    server, listener = server_of(create_app(checker, access, speller)), listen(address, port)
    host = f"[{address}]" if ":" in address else address
    print(
        f"Listening on http://{host}:{listener.getsockname()[1]} with the model {checker.detector}."
        "\nGive an editor that address. LibreOffice and the browser add-on need /v2 after it.",
        flush=True,
    )
    server.run([listener])
