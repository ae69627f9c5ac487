"""What a client may send and what it gets. No field here ever names a file of the server's."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from intone.data import Emotion, Manner, Role

_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*$", max_length=40)]
_Voice = Annotated[str, Field(pattern=r"^[\w+][\w ,:()+-]*(\.[0-9][\w ,:()+-]*)*$", max_length=120)]
_Factor = Annotated[float, Field(ge=0, le=2, allow_inf_nan=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Reading(_Strict):
    """Options as on the command line. One that is left out has the server's value."""

    lang: _Name | None = Field(None, description="auto, or a tag such as de or pt-BR.")
    fallback_lang: _Name | None = None
    from_: _Name | None = Field(None, alias="from", description="A reader, such as markdown.")
    lines: bool | None = None
    code_blocks: _Name | None = None
    urls: _Name | None = None
    emoji: _Name | None = None
    actions: _Name | None = None
    front_matter: _Name | None = None
    task: Literal["sentiment", "domain"] | None = None
    styles: Literal["default", "assistant"] | None = None
    expressiveness: _Factor | None = None
    narration: _Factor | None = None
    dialogue: _Factor | None = None
    speed: float | None = Field(None, ge=0.5, le=2, allow_inf_nan=False)
    spell_out: bool | None = None

    def options(self) -> dict[str, Any]:
        """The keywords of `Frontend` that were given."""
        names = self.model_fields_set - {"text", "words", "stream"}
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        return given | {"styles": None} if self.styles == "default" else given


class Rendering(Reading):
    dialect: _Name | None = None
    voice: _Voice | None = Field(None, description="A name to write, such as en-US-AriaNeural.")
    dialogue_voice: _Voice | None = None
    marks: bool | None = None
    fragments: bool | None = None
    max_bytes: int | None = Field(None, gt=0, le=2**31)


class StreamOptions(Rendering):
    first_clause: bool | None = None


class FileOptions(_Strict):
    name: str = Field("the file", max_length=255, description="Its extension chooses the reader.")
    encoding: _Name | None = None


class TextBody(_Strict):
    text: str = Field(examples=["What a wonderful day! Then the storm ruined everything."])


class SsmlRequest(Rendering, TextBody):
    pass


class AnalysisRequest(Reading, TextBody):
    words: bool = Field(False, description="Add each sentence's words.")


class AudioRequest(Reading, TextBody):
    stream: bool = Field(True, description="Otherwise it comes whole, and its header has a length.")


class StreamMessage(_Strict):
    text: str = ""
    event: Literal["flush", "close", "reset"] | None = None


class Documents(BaseModel):
    documents: list[str] = Field(description="Complete requests, as few as the limit allows.")


class PlannedProsody(BaseModel):
    pitch_st: float
    rate: float
    volume_db: float
    range: float


class AnalysedWord(BaseModel):
    text: str
    offset: int = Field(description="Code points into the sentence's text.")
    valence: float
    arousal: float
    dominance: float
    source: str
    contribution: float = Field(description="Its share of what `contributions_to` names.")


class Feeling(BaseModel):
    valence: float
    arousal: float
    dominance: float
    label: str
    confidence: float
    emotion: Emotion
    intensity: float
    emotion_confidence: float
    urgency: float = Field(description="Above 0.5, it is an alarm or an urgent command.")
    vendor_style: str | None = Field(None, description="If the styles name one; empty for none.")


class AnalysedPart(BaseModel):
    start: int = Field(alias="from", description="Code points into the sentence's text.")
    end: int = Field(alias="to")
    role: Role
    manner: Manner | None
    prosody: PlannedProsody
    alone: Feeling | None = Field(None, description="If it was judged apart from the sentence.")


class AnalysedSentence(Feeling):
    text: str
    start: int = Field(description="Code points into the request's text.")
    end: int
    lang: str
    prosody: PlannedProsody
    follows: str
    parts: list[AnalysedPart] | None = Field(None, description="If it holds quoted speech.")
    speed: float | None = Field(None, description="The factor in all its rates, unless that is 1.")
    chapter: str | None = Field(None, description="The title of a chapter that begins here.")
    unfinished: bool | None = Field(None, description="An opening clause that left early.")
    markup: dict[str, Any] | None = Field(None, description="Emphasis and other elements.")
    check: str = Field(description="Lets `--from jsonl` tell which fields were edited.")
    words: list[AnalysedWord] | None = None
    contributions_to: Literal["valence", "polarity", "confidence"] | None = None


class Sentences(BaseModel):
    sentences: list[AnalysedSentence]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    audio: bool = Field(description="Whether /audio has an engine.")
    languages: list[str]
    dialects: list[str]
    dialect: str = Field(description="The default one.")
    voices: list[str] = Field(description="For /v1/audio/speech and Wyoming.")
    file_bytes: int = Field(description="The limit on a posted file.")


class InForce(BaseModel):
    options: dict[str, Any] = Field(description="`styles` is null for the server's own table.")
    controls: list[str] = Field(description="Of pitch, rate, volume, range, emotion and manners.")
    extension: str = Field(description="Of a file of the dialect's requests.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, on one line.")


_PLAINER = {
    "extra_forbidden": "not an option that a request may set",
    "string_pattern_mismatch": "must be a plain name, with no slash or other special character",
}


def causes(error: ValidationError) -> str:
    """What is wrong with a request, on one line, without repeating much of it."""
    found = []
    for each in error.errors(include_input=False, include_url=False)[:5]:
        field = ".".join(map(str, each["loc"]))[:60] or "body"
        found.append(f"{field}: {_PLAINER.get(each['type'], each['msg'])}")
    return "; ".join(found)
