"""Whatever a plugin does wrong, the user gets one line that names it."""

import pytest

from intone import Frontend, IntoneError

PLUGIN = """
from dataclasses import replace
import intone
from intone.events import ReaderKind, Text
from intone.write import Request, Writer

class Slower:
    def __init__(self, rate=1.0, fault=None):
        self.rate, self.fault = rate, fault
    def process(self, sentences):
        for each in sentences:
            each.prosody = replace(each.prosody, rate=self.rate)
            if self.fault == "nan":
                each.valence = float("nan")
            elif self.fault:
                raise KeyError(self.fault)

class Broken:
    def __init__(self, settings): pass
    def feed(self, piece):
        yield Text("So far. ", 0)
        raise KeyError("torn")
    def flush(self, final): return []

class Reversed:
    def __init__(self, settings): pass
    def read(self, file):
        yield Text(file.read()[4:][::-1].decode(), 0)

class Shouting(Writer):
    def __init__(self, settings): pass
    def paired(self, sentences, first_lang=None):
        assert all(1 / ("zero" not in each.text) for each in sentences)
        return [Request(each.text.upper(), each) for each in sentences]

@intone.hookimpl
def register_stages(register):
    register("slower", Slower)

@intone.hookimpl
def register_readers(register):
    register("broken", Broken)
    register("reversed", ReaderKind(Reversed, (".rev",), lambda head: head[:4] == b"REV\\0", True))

@intone.hookimpl
def register_writers(register):
    register("shouting", Shouting)
"""


@pytest.fixture(autouse=True)
def _installed(site):
    site.install("faulty", PLUGIN)


def test_a_stage_takes_options_from_a_file_and_from_flags(site, tmp_path):
    config = tmp_path / "intone.toml"
    config.write_text('stages = ["slower"]\n[stage_options.slower]\nrate = 0.7')
    assert 'rate="70%"' in Frontend(config=config).ssml("Hello there.")
    flags = ("--config", config, "--stage-option", "slower.rate=0.8")
    assert 'rate="80%"' in site.run(*flags, text="Hello there.").stdout
    with pytest.raises(IntoneError, match="'slower' has options, but is not among the stages"):
        Frontend(stage_options={"slower": {"rate": 1}})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fault": "nan"}, "stage 'slower' failed: .*valence must be a finite number"),
        ({"rate": float("inf")}, "stage 'slower' failed: .*rate must be a finite number"),
        ({"fault": "gone"}, "stage 'slower' failed: KeyError"),
        ({"speed": 1}, "stage 'slower' failed to start: .*'speed'"),
    ],
)
def test_a_stages_fault_is_named(options, message):
    with pytest.raises(IntoneError, match=message):
        Frontend(stages=["slower"], stage_options={"slower": options}).ssml("Hello there.")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--from", "broken"), "reader 'broken' failed: KeyError: 'torn'"),
        (("--to", "shouting"), "writer 'shouting' failed: ZeroDivisionError"),
    ],
)
def test_the_command_gives_one_line_and_no_file(site, tmp_path, flags, message):
    result = site.run(*flags, "-o", tmp_path / "out.txt", text="A zero.")
    assert result.returncode == 1
    assert result.stderr.startswith(f"intone: {message}")
    assert result.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == [site.folder]


@pytest.mark.parametrize("name", ["book.REV", "book"])
def test_a_reader_claims_bytes_by_extension_or_content(tmp_path, name):
    (tmp_path / name).write_bytes(b"REV\0.ereht olleH")
    [[sentence]] = Frontend().read(tmp_path / name)
    assert sentence.text == "Hello there."


def test_a_reader_of_bytes_takes_a_pipe_but_no_string(site):
    assert site.run("--to", "shouting", text="REV\0.ereht olleH").stdout == "HELLO THERE.\n"
    with pytest.raises(IntoneError, match="read from a file"):
        Frontend(from_="reversed").ssml("Hello")
