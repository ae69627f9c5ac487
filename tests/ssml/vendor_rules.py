"""What each vendor accepts, written from its documents and not from the dialects' files."""

import json
import re
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

_COMMON = {"speak", "p", "s", "break", "prosody", "sub", "say-as", "phoneme"}
_POLLY = _COMMON | {"mark", "lang", "w"}
_INLINE = {"audio", "break", "phoneme", "prosody", "say-as", "sub"}
_AZURE_STYLE = "mstts:express-as"
# A bookmark is in none of Azure's lists, but its examples put one anywhere in the text.
_AZURE_CHILDREN = {
    "speak": {"voice", "mstts:backgroundaudio"},
    "p": _INLINE | {_AZURE_STYLE, "s"},
    "s": _INLINE | {_AZURE_STYLE},
    "prosody": _INLINE | {"p", "s"},
    "emphasis": _INLINE | {"emphasis", "lang"},
    _AZURE_STYLE: _INLINE | {"emphasis", "lang"},
    **{name: set() for name in ("sub", "say-as", "phoneme", "break", "bookmark")},
}
_CONTROLS = {
    "elevenlabs": r"\[[a-z ]+\]",
    "elevenlabs-v2": r'<break time="[\d.]+s" />',
    "cartesia": r'<break time="\d+ms"/>',
    "gemini": r"<(?:short|long) pause>",
    "inworld": r'\[[a-z ,]+\]|<break time="\d+ms" />|\*(?=\w[\w\'’-]*\*)|(?<=\w)\*',
    "fish": r"\[[a-z -]+\]",
}
JSON_DIALECTS = tuple(_CONTROLS)
SSML_DIALECTS = (
    *("w3c", "w3c-1.0", "espeak", "marytts"),
    *("polly", "polly-neural", "azure", "google", "alexa"),
)


def parse(request):
    """Its root, with names as they are written: Amazon declares no prefix."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(request, True)
    return builder.close()


def transcript(request):
    """The text of a JSON request, with its controls."""
    fields = json.loads(request)
    if "contents" in fields:
        return "".join(part["text"] for part in fields["contents"][0]["parts"])
    return fields.get("transcript") or fields["text"]


def said(dialect, request):
    """The text of any request, without its controls."""
    if dialect in _CONTROLS:
        return re.sub(_CONTROLS[dialect], "", transcript(request))
    return request if dialect == "plain" else _text(parse(request))


def check(dialect, request):
    """Fails if the vendor would refuse or misread the request."""
    assert "\n" not in request
    if dialect in _CONTROLS:
        _json(dialect, request)
    elif dialect != "plain":
        root = parse(request)
        assert root.tag == "speak"
        for parent in root.iter():
            if parent.tag == "s":
                assert not _names(parent[:]) & {"p", "s"}
            if parent.tag == "p":
                assert "p" not in _names(parent[:])
        _SSML[dialect](request, root)


def _text(element):
    return "".join(element.itertext())


def _names(elements):
    return {each.tag for element in elements for each in element.iter()}


def _utf16(text):
    return len(text.encode("utf-16-le")) // 2


def _longest_break_ms(request):
    found = re.findall(r'<break [^>]*time=\\?"([\d.]+)(m?)s', request)
    return max((float(time) * (1 if milli else 1000) for time, milli in found), default=0)


def _values(root, attribute):
    """Of `prosody`, less the named ones such as `slow`."""
    found = [each.get(attribute, "") for each in root.iter("prosody")]
    return [each for each in found if re.search(r"\d", each)]


def _assert_range(root, attribute, form, low, high):
    for value in _values(root, attribute):
        assert (number := re.fullmatch(form, value)), f"{attribute}={value}"
        assert low <= float(number[1]) <= high, f"{attribute}={value}"


def _w3c(request, root):
    assert _names([root]) <= _COMMON | {"mark", "emphasis", "voice", "lang", "audio", "desc"}
    assert root.get("xml:lang")


def _espeak(request, root):
    assert len(request.encode()) <= 998
    assert "[[" not in _text(root)
    assert not any("dB" in each for each in _values(root, "volume"))


def _marytts(request, root):
    _w3c(request, root)
    _assert_range(root, "rate", r"([+-]\d+)%", -100, 100)


def _amazon(request, root):
    assert "xmlns:amazon" not in request
    assert _longest_break_ms(request) <= 10_000
    _assert_range(root, "rate", r"(\d+)%", 20, 200)
    assert not _values(root, "range")


def _polly(request, root):
    _amazon(request, root)
    assert _utf16(request) <= 6000
    assert _utf16(_text(root)) <= 3000
    assert _names([root]) <= _POLLY | {"emphasis", "amazon:effect"}
    _assert_range(root, "pitch", r"([+-]\d+)%", -33.3, 50)


def _polly_neural(request, root):
    _polly(request, root)
    assert "emphasis" not in _names([root])
    assert not _values(root, "pitch")
    assert all(each.get("name") == "drc" for each in root.iter("amazon:effect"))
    _assert_whole_sentences(root)


def _assert_whole_sentences(root):
    for sentence in root.iter("s"):
        for prosody in sentence.iter("prosody"):
            assert _text(prosody).strip() == _text(sentence).strip()


def _alexa(request, root):
    _amazon(request, root)
    assert _utf16(request) <= 8000
    assert _names([root]) <= _COMMON | {"lang", "voice", "audio", "amazon:emotion", "amazon:effect"}
    assert not _values(root, "pitch")
    _assert_range(root, "volume", r"([+-][\d.]+)dB", -100, 4.08)
    for emotion in root.iter("amazon:emotion"):
        assert emotion.attrib.keys() == {"name", "intensity"}
        assert emotion.get("name") in ("excited", "disappointed")
        assert not _names(emotion[:]) & {"voice", "emphasis", "amazon:emotion"}
    for voice in root.iter("voice"):
        assert "amazon:emotion" not in _names([voice])


def _google(request, root):
    assert len(request.encode()) <= 5000
    assert _names([root]) <= _COMMON | {"mark", "emphasis", "lang", "voice", "audio", "desc"}
    assert all(len(_text(each)) < 320 for each in root.iter("s"))
    _assert_whole_sentences(root)


def _azure(request, root):
    assert len(request.encode()) <= 64_000
    assert len(_text(root)) <= 6000
    assert root.get("version") == "1.0"
    assert root.get("xml:lang")
    assert not "".join([root.text or "", *(each.tail or "" for each in root)]).strip()
    voices = list(root.iter("voice"))
    assert 1 <= len(voices) <= 50
    assert len(voices) == len(root.findall("voice"))
    for parent in root.iter():
        if (allowed := _AZURE_CHILDREN.get(parent.tag)) is not None and parent.tag != "speak":
            assert {each.tag for each in parent} <= allowed | {"bookmark"}, parent.tag
    assert {each.tag for each in root} <= _AZURE_CHILDREN["speak"]
    assert "mark" not in _names([root])
    assert _longest_break_ms(request) <= 20_000
    _assert_range(root, "rate", r"([+-]\d+)%", -50, 100)
    _assert_range(root, "volume", r"([+-]\d+)%", -100, 100)
    for style in root.iter(_AZURE_STYLE):
        assert 0.01 <= float(style.get("styledegree", 1)) <= 2


_SSML = {
    "w3c": _w3c,
    "w3c-1.0": _w3c,
    "espeak": _espeak,
    "marytts": _marytts,
    "polly": _polly,
    "polly-neural": _polly_neural,
    "alexa": _alexa,
    "google": _google,
    "azure": _azure,
}


def _json(dialect, request):
    text, fields = transcript(request), json.loads(request)
    assert not set(said(dialect, request)) & set("[]<>*" if dialect == "inworld" else "[]<>")
    if dialect == "elevenlabs":
        assert _utf16(text) <= 3000
        assert "voice_settings" not in fields
    elif dialect == "elevenlabs-v2":
        assert _utf16(text) <= 10_000
        assert _longest_break_ms(request) <= 3000
        assert 0.7 <= fields.get("voice_settings", {}).get("speed", 1) <= 1.2
        assert 0 <= fields.get("voice_settings", {}).get("style", 0) <= 1
    elif dialect == "cartesia":
        assert 0.6 <= fields.get("generation_config", {}).get("speed", 1) <= 1.5
        assert 0.5 <= fields.get("generation_config", {}).get("volume", 1) <= 2
    elif dialect == "gemini":
        assert len(text.encode()) <= 8192  # a token is at least a byte
    elif dialect == "inworld":
        assert _utf16(text) <= 2000
        assert text.count("<break") <= 20
        assert _longest_break_ms(request) <= 10_000
        assert 0.5 <= fields.get("audioConfig", {}).get("speakingRate", 1) <= 1.5
    else:
        assert 0.5 <= fields.get("prosody", {}).get("speed", 1) <= 2
        assert -20 <= fields.get("prosody", {}).get("volume", 0) <= 20
