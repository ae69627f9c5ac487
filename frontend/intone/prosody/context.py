"""Lets a feeling linger over the next few sentences."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from intone.data import URGENT, Emotion, Sentence
from intone.dialogue.habits import words_of
from intone.settings import value_checks
from intone.settings.toml_files import read_toml

_FRESH_STARTS = frozenset({"heading", "section", "scene", "utterance"})
_SPREADING = frozenset({"sadness", "anger", "fear"})

_MOURNING = 3  # sentences after a death or a condolence that are not cheerful
_GRAVE_VALENCE = 0.2  # above it, a word for death is a figure of speech
_FADE = 0.75  # what is left of a mood after each sentence
_FELT = 0.6  # a weaker mood tips nothing
_DOUBT = 0.5  # a verdict with less confidence may be tipped
_DARK_VALENCE = -0.25
_CALM = 4  # sentences without a feeling of its side, after which one must be clear to count
_CLEAR = 0.65
_LEANING = 0.5  # the confidence of a verdict that the mood has tipped
_AFTER_ALARM = 0.2  # the urgency that is enough for an exclamation right after an alarm
_CALM_AROUSAL = 0.3

_FILE = value_checks.record(death=value_checks.text, condolence=value_checks.text)


class _GraveWords(NamedTuple):
    """By its longest word, which few sentences have, each phrase between spaces."""

    death: dict[str, list[str]]
    condolence: dict[str, list[str]]


@cache
def _grave_words(folder: Path | None) -> _GraveWords:
    grave = _GraveWords({}, {})
    if folder is not None and (path := folder / "context.toml").is_file():
        for kind, listed in _FILE(read_toml(path), str(path)).items():
            for words in filter(None, map(words_of, listed.split(","))):
                phrases = getattr(grave, kind).setdefault(max(words, key=len), [])
                phrases.append(f" {' '.join(words)} ")
    return grave


class Context:
    """One input's mood. It softens a label to neutral or tips a doubtful one, and no more."""

    def __init__(self, cues_of: Callable[[str], Path | None]) -> None:
        self._cues_of = cues_of
        self._unread: deque[tuple[int, Sentence]] = deque(maxlen=_MOURNING)
        self._count = 0
        self._mourns_until = -1
        self._mood: Emotion = "neutral"
        self._level = 0.0
        self._alarmed = False
        self._last_felt = {"negative": 0, "positive": 0}  # by count

    def process(self, sentences: Sequence[Sentence]) -> None:
        for sentence in sentences:
            if sentence.follows in _FRESH_STARTS:
                self._unread.clear()
                self._mourns_until, self._level, self._alarmed = -1, 0.0, False
                self._last_felt = dict.fromkeys(self._last_felt, self._count)
            self._count += 1
            emotion, sure = sentence.emotion, sentence.emotion_confidence
            if self._alarmed and sentence.urgency > _AFTER_ALARM and "!" in sentence.text:
                self._alarmed = sentence.urgency > URGENT
                sentence.urgency = max(sentence.urgency, URGENT + 0.1)
            else:
                self._alarmed = sentence.urgency > URGENT

            if sentence.label in self._last_felt and self._is_stray(sentence):
                _soften(sentence)
            elif emotion == "joy" or sentence.label == "positive":
                if self._forbids_cheer(sentence):
                    _soften(sentence)
                else:
                    self._level = 0.0
            elif self._level >= _FELT:
                self._lean(sentence)
            for part in sentence.parts:
                jars = emotion in _SPREADING and part.role == "narration"
                if part.alone and part.alone.emotion == "joy" and (jars or self._mourns()):
                    _soften(part.alone)

            # Only what a sentence shows by itself spreads, or a mood would feed on itself.
            self._level *= _FADE
            if emotion in _SPREADING:
                if emotion == self._mood:
                    self._level += sure * (1 - self._level)
                elif sure > self._level:
                    self._mood, self._level = emotion, sure
            self._unread.append((self._count, sentence))

    def _is_stray(self, sentence: Sentence) -> bool:
        """Whether a doubtful feeling comes out of nowhere. The next one of its side does not."""
        calm = self._count - self._last_felt[sentence.label] - 1
        self._last_felt[sentence.label] = self._count
        return calm >= _CALM and sentence.confidence < _CLEAR and sentence.urgency <= URGENT

    def _forbids_cheer(self, sentence: Sentence) -> bool:
        is_doubtful = sentence.confidence < _CLEAR and self._level >= _FELT
        return is_doubtful or sentence.urgency > URGENT or self._mourns()

    def _lean(self, sentence: Sentence) -> None:
        if sentence.emotion == self._mood or sentence.emotion_confidence >= _DOUBT:
            return
        if sentence.label == "neutral":
            is_doubtful = sentence.confidence < _DOUBT and sentence.valence < _DARK_VALENCE
            if not is_doubtful or sentence.emotion != "neutral":
                return
            sentence.label, sentence.confidence = "negative", _LEANING
            sentence.intensity = round(min(1, 0.2 - sentence.valence), 3)
        elif sentence.label != "negative" or sentence.emotion_confidence >= self._level:
            return
        sentence.emotion, sentence.emotion_confidence = self._mood, _LEANING

    def _mourns(self) -> bool:
        """Earlier sentences are searched only now, since few are followed by a cheerful one."""
        while self._unread:
            count, earlier = self._unread.popleft()
            if self._is_grave(earlier):
                self._mourns_until = count + _MOURNING
        return self._count <= self._mourns_until

    def _is_grave(self, sentence: Sentence) -> bool:
        grave = _grave_words(self._cues_of(sentence.lang))
        words = words_of(sentence.text)
        for phrases in grave if sentence.valence < _GRAVE_VALENCE else [grave.condolence]:
            for longest in phrases.keys() & words:
                if any(map(f" {' '.join(words)} ".__contains__, phrases[longest])):
                    return True
        return False


def _soften(sentence: Sentence) -> None:
    if sentence.label in ("negative", "positive"):
        sentence.label, sentence.confidence = "neutral", _LEANING
        sentence.arousal = min(sentence.arousal, _CALM_AROUSAL)
    sentence.emotion, sentence.intensity, sentence.emotion_confidence = "neutral", 0.0, _LEANING
