"""A language model's tokens in, sound out, each sentence as soon as it is complete.

python examples/voice_agent.py | aplay -f S16_LE -r 22050
"""

import sys
import time
from collections.abc import Iterable, Iterator

from intone import Frontend
from intone.audio import Speaker, load_engine

REPLY = "What wonderful news, I am so happy for you! The train leaves at ten. I will miss you."


def model_tokens() -> Iterator[str]:
    """Put your model's token stream here."""
    for start in range(0, len(REPLY), 4):
        time.sleep(0.02)
        yield REPLY[start : start + 4]


def speak(tokens: Iterable[str]) -> Iterator[bytes]:
    frontend = Frontend(lang="en", first_clause=True)
    return Speaker(frontend, load_engine("espeak")).chunks(tokens)


if __name__ == "__main__":
    for chunk in speak(model_tokens()):
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
