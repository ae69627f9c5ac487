"""What the tests of the Markdown and plain-text readers share."""

import json
from pathlib import Path

from intone.events import Close, Open, Text


def heard_from(reader, pieces):
    """All that the reader says, character by character, whatever the sizes of its events."""
    events = [event for piece in pieces for event in reader.feed(piece)] + reader.flush(final=True)
    said = []
    for event in events:
        if isinstance(event, Text) and event.end is None and not event.atomic:
            said += enumerate(event.text, event.start)
        else:
            said.append(event.tag.attributes if isinstance(event, Open) else event)
    assert sum(isinstance(e, Open) for e in events) == sum(isinstance(e, Close) for e in events)
    return said


def listening_cases(topic):
    lines = (Path(__file__).parents[1] / "listening-cases.jsonl").read_text("utf-8").splitlines()
    return [case for line in lines if (case := json.loads(line))["topic"] == topic]


def check_case(case, sentences):
    spoken = " ".join(sentences)
    assert sentences == case.get("sentences", sentences)
    assert spoken == case.get("spoken", spoken)
    assert [words for words in case.get("spoken_has", []) if words not in spoken] == []
    assert [words for words in case.get("spoken_lacks", []) if words in spoken] == []
