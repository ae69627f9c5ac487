"""What a synthesizer says of a text once its aliases stand in."""


def aliases(sentence):
    """The start, end and alias of each `sub`."""
    edges = [edge for edge in sentence.markup if edge.tag.name == "sub"]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return [(start.offset, end.offset, start.tag.attributes["alias"]) for start, end in pairs]


def said(sentence):
    text = sentence.text
    for start, end, alias in reversed(aliases(sentence)):
        text = text[:start] + alias + text[end:]
    return text


def heard(frontend, text):
    return " ".join(map(said, frontend.analyze(text).sentences))
