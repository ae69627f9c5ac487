"""A scripted reply through a LiveKit session. It prints each request, and needs no account.

In a real agent, wrap your own: `await session.start(expressive(Assistant()), room=ctx.room)`.
"""

import asyncio

from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, Agent, AgentSession, APIConnectOptions, tts
from livekit.agents.voice import io

from intone.integrations.livekit import expressive

REPLY = "**Good news**, your refund is on its way! I am so sorry that you had to wait."


class Printed(tts.ChunkedStream):
    async def _run(self, emitter: tts.AudioEmitter) -> None:
        print(self.input_text)
        emitter.initialize(request_id="1", sample_rate=24000, num_channels=1, mime_type="audio/pcm")
        emitter.push(bytes(4800))


class PrintingService(tts.TTS[str]):
    def synthesize(
        self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> Printed:
        return Printed(tts=self, input_text=text, conn_options=conn_options)


class NoRoom(io.AudioOutput):
    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)

    def flush(self) -> None:
        super().flush()
        self.on_playback_finished(playback_position=0, interrupted=False)

    def clear_buffer(self) -> None:
        pass


async def main() -> None:
    whole_requests = tts.TTSCapabilities(streaming=False)
    service = PrintingService(capabilities=whole_requests, sample_rate=24000, num_channels=1)
    session = AgentSession[None](tts=service, vad=None, turn_handling={"turn_detection": "manual"})
    session.output.audio = NoRoom(
        label="none", capabilities=io.AudioOutputCapabilities(pause=False)
    )
    # A vendor's own service needs no `dialect`.
    await session.start(expressive(Agent(instructions="Be kind."), dialect="polly"))
    await session.say(REPLY)
    await session.aclose()


if __name__ == "__main__":
    asyncio.run(main())
