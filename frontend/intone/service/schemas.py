"""What a client may send and what it gets. No field here is ever taken for a file's name."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*$", max_length=40)]
_Factor = Annotated[float, Field(ge=0, le=2, allow_inf_nan=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Reading(_Strict):
    """Options as on the command line. One that is left out has the server's value."""

    lang: _Name | None = Field(None, description="auto, or a tag such as de or pt-BR.")
    fallback_lang: _Name | None = None
    from_: Literal["text", "markdown", "ssml"] | None = Field(None, alias="from")
    lines: bool | None = None
    code_blocks: _Name | None = None
    urls: _Name | None = None
    emoji: _Name | None = None
    task: Literal["sentiment", "domain"] | None = None
    expressiveness: _Factor | None = None
    narration: _Factor | None = None
    dialogue: _Factor | None = None

    def options(self) -> tuple[tuple[str, Any], ...]:
        """The keywords of `Frontend` that were given."""
        names = sorted(self.model_fields_set - {"text", "words"})
        return tuple((name, value) for name in names if (value := getattr(self, name)) is not None)


class Rendering(Reading):
    dialect: _Name | None = None
    voice: str | None = Field(
        None,
        pattern=r"^\w[\w ,:()+-]*(\.[0-9][\w ,:()+-]*)*$",
        max_length=120,
        description="A name to write into the SSML, such as en-US-AriaNeural.",
    )
    marks: bool | None = None
    max_bytes: int | None = Field(None, gt=0, le=2**31)


class StreamOptions(Rendering):
    first_clause: bool | None = None


class _Text(_Strict):
    text: str = Field(examples=["What a wonderful day! Then the storm ruined everything."])


class SsmlRequest(Rendering, _Text):
    pass


class AnalysisRequest(Reading, _Text):
    words: bool = Field(False, description="Add each sentence's words.")


class AudioRequest(Reading, _Text):
    pass


class StreamMessage(_Strict):
    text: str = ""
    event: Literal["flush", "close", "reset"] | None = None


class Documents(BaseModel):
    documents: list[str] = Field(description="Complete SSML documents, as few as the limit allows.")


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
    contribution: float = Field(description="How far the word moved the sentence's valence.")


class AnalysedSentence(BaseModel):
    text: str
    start: int = Field(description="Code points into the request's text.")
    end: int
    lang: str
    valence: float
    arousal: float
    dominance: float
    label: str
    confidence: float
    prosody: PlannedProsody
    follows: str
    check: str = Field(description="Lets `--from jsonl` tell which fields were edited.")
    words: list[AnalysedWord] | None = None


class Sentences(BaseModel):
    sentences: list[AnalysedSentence]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    audio: bool = Field(description="Whether /audio has an engine.")
    languages: list[str]
    dialects: list[str]
    dialect: str = Field(description="The default one.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, on one line.")


def causes(error: ValidationError) -> str:
    """What is wrong with a request, on one line, without repeating much of it."""
    found = []
    for each in error.errors(include_input=False, include_url=False)[:5]:
        field = ".".join(map(str, each["loc"]))[:60] or "body"
        unknown = each["type"] == "extra_forbidden"
        found.append(
            f"{field}: {'not an option that a request may set' if unknown else each['msg']}"
        )
    return "; ".join(found)
