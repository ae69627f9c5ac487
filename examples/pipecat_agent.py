"""A scripted reply through a pipecat pipeline. It prints each request, and needs no account.

In a real agent, wrap your own service: `tts = expressive(AWSPollyTTSService(...))`.
"""

import asyncio
from collections.abc import AsyncGenerator

from pipecat.frames import frames
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.tests.utils import run_test

from intone.integrations.pipecat import expressive

REPLY = "**Good news**, your refund is on its way! I am so sorry that you had to wait."


class PrintingService(TTSService):
    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[frames.Frame, None]:
        print(text)
        yield frames.TTSAudioRawFrame(bytes(4800), 24000, 1, context_id=context_id)


async def main() -> None:
    service = PrintingService(
        settings=TTSSettings(model=None, voice=None, language="en"),
        push_start_frame=True,
        push_stop_frames=True,
    )
    tts = expressive(service, dialect="polly")  # a vendor's own service needs no `dialect`
    tokens = [frames.LLMTextFrame(f"{word} ") for word in REPLY.split()]
    turn = [frames.LLMFullResponseStartFrame(), *tokens, frames.LLMFullResponseEndFrame()]
    await run_test(tts, frames_to_send=turn, start_timeout=60)


if __name__ == "__main__":
    asyncio.run(main())
