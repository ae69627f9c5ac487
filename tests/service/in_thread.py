"""An application with stand-ins, on a free loopback port, in a thread of this process."""

import socket
from contextlib import contextmanager
from threading import Event, Thread

from tests.audio.measuring import Tone


class Gated(Tone):
    """Waits to be released at the word Wait, and fails at the word Fail."""

    def __init__(self, voice=None):
        super().__init__(voice)
        self.released = Event()

    def synthesize(self, sentence):
        if "Fail" in sentence.text:
            raise RuntimeError("no voice left")
        if "Wait" in sentence.text:
            assert self.released.wait(30)
        return super().synthesize(sentence)

    @property
    def said(self):
        return [each.text for each in self.asked]


@contextmanager
def hosting(app, port=0):
    """Yield its address."""
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5))
    with socket.create_server(("127.0.0.1", port)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                thread.join(0.01)
            yield address
        finally:
            server.should_exit = True
            thread.join()
