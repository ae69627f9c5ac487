"""A scripted reply, and a stand-in on loopback for the vendors' HTTP interfaces."""

import base64
import json
import re
from contextlib import asynccontextmanager

from lxml import etree

REPLY = (
    "**Congratulations**, that is wonderful news! Run this:\n\n```sh\nrm it. Now.\n```\n\n"
    "I am so sorry for your terrible loss. Is 3 < 4 & so on?"
)
SPOKEN = [
    "Congratulations, that is wonderful news!",
    "Run this:",
    "I am so sorry for your terrible loss.",
    "Is 3 < 4 & so on?",
]
SILENCE = bytes(4800)


def tokens(text=REPLY):
    return re.findall(r"(?s).{1,4}", text)


def words_of(document):
    return " ".join("".join(etree.fromstring(document).itertext()).split())


@asynccontextmanager
async def vendor_server(requests):
    """Yields its address. Each body is added to `requests`."""
    from aiohttp import web

    async def answer(request):
        body = await request.text()
        requests.append(json.loads(body) if body.startswith("{") else body)
        if not request.path.endswith("with-timestamps"):
            return web.Response(body=SILENCE, content_type="audio/pcm")
        # ElevenLabs times every character that it was sent, the tags included.
        text = requests[-1]["text"]
        times = [at / 10_000 for at in range(len(text))]
        alignment = {
            "characters": list(text),
            "character_start_times_seconds": times,
            "character_end_times_seconds": times,
        }
        line = {"audio_base64": base64.b64encode(SILENCE).decode(), "alignment": alignment}
        return web.Response(text=json.dumps(line) + "\n")

    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
