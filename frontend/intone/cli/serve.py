"""`intone serve`."""

import socket

import click

from intone.cli.options import (
    CLASSIFYING,
    LANGUAGE,
    PROSODY,
    READING,
    RENDERING,
    Options,
    main_options,
)
from intone_lexica.errors import IntoneError

_READING = [name for name in READING if name != "encoding"]  # JSON is UTF-8


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise IntoneError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--engine", metavar="NAME", help="For audio: espeak (default) or piper.")
@click.option("--engine-voice", metavar="NAME", help="The engine's voice.")
@click.option("--max-body", metavar="BYTES", type=click.IntRange(1), help="Default: 262144.")
@main_options(*LANGUAGE, *_READING, *CLASSIFYING, *PROSODY, *RENDERING)
def serve(
    host: str,
    port: int,
    engine: str | None,
    engine_voice: str | None,
    max_body: int | None,
    options: Options,
) -> None:
    """Run the HTTP service and its playground. The main options are the requests' defaults."""
    import gc

    try:
        import uvicorn

        from intone.service import Limits, create_app
    except ModuleNotFoundError as error:
        raise IntoneError(f"serve needs {error.name}: pip install 'intone[serve]'") from None
    from intone.audio import load_engine

    if not host.strip():
        raise IntoneError("--host is empty: to listen on every address, give 0.0.0.0")
    with _listen(host, port) as listener:
        limits = Limits(body_bytes=max_body) if max_body else Limits()
        speaker = load_engine(engine or "espeak", engine_voice) if engine or engine_voice else None
        app = create_app(options.frontend(), speaker, limits)
        gc.freeze()  # a full collection would walk all the models while requests wait
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            limit_concurrency=1024,
            timeout_graceful_shutdown=10,
            ws_max_size=limits.body_bytes,
            ws_per_message_deflate=False,
        )
        address = f"[{host}]" if ":" in host else host
        click.echo(f"intone: serving on http://{address}:{listener.getsockname()[1]}", err=True)
        uvicorn.Server(config).run([listener])
