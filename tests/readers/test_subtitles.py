import pytest

import intone
from tests.readers.books import sentences, texts

SUBRIP = """1
00:00:01,000 --> 00:00:02,000
{\\an8}The mill <i>burned</i>

2
00:00:02,100 --> 00:00:03,000
down in
1999

3
00:00:03,000 --> 00:00:04,000
- Salt & flour
- <font color="red">All gone.</font>

4
00:00:09,000 --> 00:00:10,000
♪ Rain again ♪
"""
WEBVTT = """WEBVTT

NOTE silent

STYLE
::cue { color: red }

first
00:01.000 --> 00:02.000 align:start
<v Miller>The mill <i>burned</i>

NOTE silent too

second
00:02.100 --> 00:03.000
down in 1999

00:03.000 --> 00:04.000
- Salt &amp; flour
- All gone.

00:09.000 --> 00:10.000
Rain again
"""
SUBSTATION = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:09.00,0:00:10.00,Default,,0,0,0,,Rain again
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,silent
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,The mill {\\i1}burned{\\i0}\\Ndown in 1999
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,- Salt & flour\\N- All gone.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("source", [SUBRIP, WEBVTT, SUBSTATION], ids=["srt", "vtt", "ass"])
def test_cues_become_sentences(source, line_end):
    assert texts(source.replace("\n", line_end)) == [
        "The mill burned down in 1999",
        "Salt & flour",
        "All gone.",
        "Rain again",
    ]


def test_offsets_point_into_the_source():
    assert [SUBRIP[each.start : each.end] for each in sentences(SUBRIP)][1:] == texts(SUBRIP)[1:]


def test_only_rolling_captions_lose_their_repeats():
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n\n00:02.000 --> 00:03.000\nno more rain\ntoday\n"
    assert texts(cues.format("no<00:00:01.200> more<00:00:01.500> rain")) == ["no more rain today"]
    assert texts(cues.format("no more rain")) == ["no more rain no more rain today"]


def test_other_text_is_refused():
    with pytest.raises(intone.IntoneError, match="no subtitles found"):
        texts("Just words.", from_="subtitles")
