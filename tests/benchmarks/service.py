"""The service on loopback: its first sound, its speed under wrk, and a minute of 50 clients.

python -m tests.benchmarks.service $DATA [--seconds 10] [--soak-seconds 60]
"""

import argparse
import asyncio
import json
import random
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import median

from intone import Frontend
from intone_lexica.files.tables import read_tsv
from tests.service.running import serving

# wrk sends the file's lines in turn, and prints its figures as JSON.
_SCRIPT = """
local requests, at = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request() at = at % #requests + 1; return requests[at] end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests": %d, "per_second": %f, "p99_ms": %f, "errors": %d}',
    summary.requests, summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""


def sentences(data):
    """Over 20,000 different English sentences, in a fixed random order."""
    texts = set()
    for name in ("en-emobank", "en-alm-tales"):
        texts |= {row["text"] for row in read_tsv(Path(data, f"open/sentences/{name}.tsv"))}
    ordered = sorted(texts)
    random.Random(0).shuffle(ordered)
    return ordered


def first_sound(data, rounds=7):
    """Median milliseconds to the first kilobyte of sound, by route and number of sentences."""
    import httpx2

    rest = sentences(data)
    texts = {n: " ".join(["The shop opens at nine.", *rest[: n - 1]]) for n in (1, 20, 2000)}
    bodies = {
        "/audio": lambda text: {"text": text},
        "/v1/audio/speech": lambda text: {"input": text},
    }
    times = defaultdict(list)
    with serving() as url, httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
        for _, route, count in product(range(rounds), bodies, texts):
            started = time.perf_counter()
            with client.stream("POST", route, json=bodies[route](texts[count])) as answer:
                next(answer.raise_for_status().iter_bytes(1024))
                times[route, count].append(time.perf_counter() - started)
            time.sleep(0.3)  # for the sentence that was in hand when this client left
    return {asked: round(1000 * median(each)) for asked, each in times.items()}


def speed(data, seconds=10, connections=10):
    """One sentence a request to /ssml, with default options, on a server that has just started."""
    with tempfile.TemporaryDirectory() as folder, serving() as url:
        script, bodies = Path(folder, "post.lua"), Path(folder, "bodies.jsonl")
        script.write_text(_SCRIPT)
        bodies.write_text("".join(json.dumps({"text": text}) + "\n" for text in sentences(data)))
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", script, f"{url}/ssml"]
        report = subprocess.run([*command, "--", bodies], capture_output=True, check=True)
        return json.loads(report.stdout.splitlines()[-1])


async def _ssml(session, text, library):
    async with session.post("/ssml", json={"text": text}) as response:
        return (await response.json())["documents"] == list(library.requests(text))


async def _analyze(session, text, library):
    async with session.post("/analyze", json={"text": text, "words": True}) as response:
        found = [(each["text"], each["label"]) for each in (await response.json())["sentences"]]
    return found == [(each.text, each.label) for each in library.analyze(text).sentences]


async def _audio(session, text, library):
    async with session.post("/audio", json={"text": text}) as response:
        return (await response.read()).startswith(b"RIFF")


async def _stream(session, text, library):
    async with session.ws_connect("/stream") as socket:
        for at in range(0, len(text), 4):
            await socket.send_json({"text": text[at : at + 4]})
        await socket.send_json({"event": "close"})
        documents = []
        while "done" not in (message := await socket.receive_json(timeout=30)):
            documents.append(message["ssml"])
    return documents == list(library.stream([text]))


async def _crowd(url, texts, seconds, clients):
    import aiohttp

    library, counts = Frontend(), Counter(errors=0)
    # Whatever it loads late would stall these clients until the server closed their connections.
    library.analyze_many(texts[:3000])
    deadline = time.monotonic() + seconds

    async def client(seed):
        chance = random.Random(seed)
        async with aiohttp.ClientSession(url, timeout=aiohttp.ClientTimeout(30)) as session:
            while time.monotonic() < deadline:
                [ask] = chance.choices([_ssml, _analyze, _stream, _audio], [70, 15, 12, 3])
                length = 100 if ask is _ssml and chance.random() < 0.02 else 1
                try:
                    right = await ask(session, " ".join(chance.sample(texts, length)), library)
                except Exception as error:
                    print(f"{ask.__name__}: {error!r}")
                    right = False
                counts[ask.__name__.strip("_") if right else "errors"] += 1

    await asyncio.gather(*map(client, range(clients)))
    return dict(counts)


def soak(data, seconds=60, clients=50):
    """Right answers by kind, and `errors`: any failure, or an answer unlike the library's."""
    with serving() as url:
        return asyncio.run(_crowd(url, sentences(data), seconds, clients))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--connections", type=int, default=10)
    parser.add_argument("--soak-seconds", type=int, default=60)
    given = parser.parse_args()
    print("first sound:", first_sound(given.data), flush=True)
    print("speed:", speed(given.data, given.seconds, given.connections), flush=True)
    if given.soak_seconds:
        print("50 clients:", soak(given.data, given.soak_seconds))


if __name__ == "__main__":
    main()
