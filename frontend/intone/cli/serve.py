"""`intone serve`."""

import socket
from contextlib import ExitStack
from pathlib import PurePath
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from intone.audio import Engine

_READING = [name for name in READING if name != "encoding"]  # JSON is UTF-8
_OPEN_FILES = 8192  # enough for every connection that the limits allow, and for its pipes
_YOUNG_OBJECTS = 2000  # a millisecond of collecting


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise IntoneError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, listener: socket.socket) -> str:
    return f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def _allow_open_files() -> int:
    """How many this process may have. Systems start it with fewer than they would grant."""
    try:
        import resource
    except ModuleNotFoundError:  # Windows, whose sockets are not counted
        return _OPEN_FILES
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
    if 0 <= now < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed


def _voices(engine: str | None, names: tuple[str, ...], second: str | None) -> dict[str, "Engine"]:
    """By the name that a client gives, which for a voice in a file is the file's stem."""
    from intone.audio import load_engine

    return {
        PurePath(name).stem: load_engine(engine or "espeak", name or None, second)
        for name in names or [""]
    }


@click.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option(
    "--wyoming", metavar="PORT", type=click.IntRange(0, 65535), help="A voice for Home Assistant."
)
@click.option("--engine", metavar="NAME", help="For sound: espeak (default), piper or kokoro.")
@click.option(
    "--engine-voice",
    metavar="NAME",
    multiple=True,
    help="The engine's voice. Repeat it to offer clients more.",
)
@click.option("--engine-dialogue-voice", metavar="NAME", help="Its voice of quoted speech.")
@click.option("--max-body", metavar="BYTES", type=click.IntRange(1), help="Default: 262144.")
@main_options(*LANGUAGE, *_READING, *CLASSIFYING, *PROSODY, *RENDERING)
def serve(
    host: str,
    port: int,
    wyoming: int | None,
    engine: str | None,
    engine_voice: tuple[str, ...],
    engine_dialogue_voice: str | None,
    max_body: int | None,
    options: Options,
) -> None:
    """Run the HTTP service and its playground. The main options are the requests' defaults."""
    import gc

    try:
        import uvicorn

        from intone.service import Limits, create_app

        if wyoming is not None:
            import intone.service.wyoming_voice  # noqa: F401
    except ModuleNotFoundError as error:
        raise IntoneError(f"serve needs {error.name}: pip install 'intone[serve]'") from None

    if not host.strip():
        raise IntoneError("--host is empty: to listen on every address, give 0.0.0.0")
    with ExitStack() as sockets:
        listener = sockets.enter_context(_listen(host, port))
        for_wyoming = None if wyoming is None else sockets.enter_context(_listen(host, wyoming))
        streams = min(Limits.streams, _allow_open_files() // 4)
        limits = Limits(body_bytes=max_body or Limits.body_bytes, streams=streams)
        must_speak = engine or engine_voice or engine_dialogue_voice or for_wyoming
        voices = _voices(engine, engine_voice, engine_dialogue_voice) if must_speak else {}
        app = create_app(
            options.frontend(),
            next(iter(voices.values()), None),
            limits,
            voices=voices if engine_voice else {},
            wyoming=for_wyoming,
        )
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            # It counts WebSockets too, and as many again must be left for requests.
            limit_concurrency=2 * streams,
            timeout_graceful_shutdown=10,
            ws_max_size=limits.body_bytes,
            ws_per_message_deflate=False,
        )
        config.load()  # its imports would hold up the first requests
        # Requests wait for a collection: so none walks the models, and each is small.
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        also = f" and Wyoming on tcp://{_address(host, for_wyoming)}" if for_wyoming else ""
        click.echo(f"intone: serving on http://{_address(host, listener)}{also}", err=True)
        uvicorn.Server(config).run([listener])
