"""Reads a speech tag, such as `she said angrily`, for its manner and emotion."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from intone.data import EMOTIONS, MANNERS, Emotion, Manner
from intone.dialogue.habits import Habits, Phrases, words_of

_REACH = 160  # characters from the speech
_STOPS = frozenset(";:!?")  # within a sentence, a full stop is that of an abbreviation
_PAUSES = frozenset(",;:.!?")
_SLACK = 2  # other words that a phrase may hold, as in "in a very low voice"
_LONGEST_SUBJECT = 6  # words before the verb of a tag that follows its speech
_LONGEST_LEAD = 6  # letters of a word such as "very" or "her" before a phrase
_LONGEST_VERBLESS = 8
_MANNERS: dict[str, Manner] = {each: each for each in MANNERS}
_EMOTIONS: dict[str, Emotion] = {each: each for each in EMOTIONS}


class SpeechTag(NamedTuple):
    verb_at: int  # how many words stand before its verb of speech, or -1 without one
    manner: Manner | None = None
    emotion: Emotion | None = None


NO_TAG = SpeechTag(-1)


def tag_after(narration: str, habits: Habits) -> SpeechTag:
    """The tag with which narration begins."""
    return _first(narration[:_REACH], habits)


def tag_before(narration: str, habits: Habits) -> SpeechTag:
    """The tag with which narration ends."""
    return _last(narration[-_REACH:], habits)


def gesture_in(narration: str, habits: Habits) -> SpeechTag:
    """What a sentence such as `She lowered her voice.` says of the speech after it."""
    words = words_of(narration[-_REACH:])
    cues = [
        cue
        for at in _places(words, habits.gestures)
        if not _is_negated(words, at, habits)
        for cue in _phrase_at(words, at, habits.gestures)
    ]
    return _tag(-1, cues) if cues else NO_TAG


@lru_cache(maxsize=1024)
def _first(narration: str, habits: Habits) -> SpeechTag:
    words = words_of(narration)
    while words and words[0] in _PAUSES:
        del words[0]
    verbs = [
        at
        for at in _places(words, habits.verbs)
        if at <= _LONGEST_SUBJECT or _ends_apposition(words, at, habits)
    ]
    if not verbs:
        return _verbless(words, habits)
    if words[0] in habits.joins:  # `"Hush," and the wind roared`
        return NO_TAG
    return _read(words[: _end_of_tag(words, verbs[0], habits)], verbs[0], habits)


@lru_cache(maxsize=1024)
def _last(narration: str, habits: Habits) -> SpeechTag:
    words = words_of(narration)
    verbs = _places(words, habits.verbs)
    if not verbs:
        return _verbless(words, habits)
    cuts = (at for at in range(verbs[-1], -1, -1) if _parts_clauses(words[at], habits))
    start = next(cuts, -1) + 1
    verb = next(at for at in verbs if at >= start)
    tag = _read(words[start : _end_of_tag(words, verbs[-1], habits)], verb - start, habits)
    return tag._replace(verb_at=verb)


def _places(words: Sequence[str], listed: Container[str]) -> list[int]:
    return [at for at, word in enumerate(words) if word in listed]


def _ends_apposition(words: Sequence[str], verb: int, habits: Habits) -> bool:
    """As in `Ann, the old housekeeper of the manor, whispered`."""
    is_one_clause = not any(_parts_clauses(word, habits) for word in words[:verb])
    return words[verb - 1] == "," and words[verb] in habits.past and is_one_clause


def _parts_clauses(word: str, habits: Habits) -> bool:
    return word in habits.joins or word in _STOPS


def _end_of_tag(words: Sequence[str], verb: int, habits: Habits) -> int:
    for at, word in enumerate(words[verb + 1 :], verb + 1):
        # "slowly and sadly" is still the tag.
        if word in _STOPS or (word in habits.joins and not _is_lone_phrase(words, at + 1, habits)):
            return at
    return len(words)


def _is_lone_phrase(words: Sequence[str], at: int, habits: Habits) -> bool:
    is_last = at + 1 == len(words) or (at + 1 < len(words) and words[at + 1] in _PAUSES)
    return is_last and words[at] in habits.phrases


def _verbless(words: Sequence[str], habits: Habits) -> SpeechTag:
    if len(words) > _LONGEST_VERBLESS or not words or words[0] in habits.joins:
        return NO_TAG
    return _read(words[: _end_of_tag(words, 0, habits)], -1, habits)


def _read(words: Sequence[str], verb: int, habits: Habits) -> SpeechTag:
    """A cue counts in the verb's own clause, or at the head of another: `he said, sobbing`."""
    of_phrases: list[str] = []
    of_verbs: list[str] = []
    for at, word in enumerate(words):
        if (word not in habits.verbs and word not in habits.phrases) or _is_negated(
            words, at, habits
        ):
            continue
        is_head = at == 0 or words[at - 1] == ","
        is_second = not is_head and (at == 1 or words[at - 2] == ",")
        is_near = "," not in words[max(0, min(at, verb)) : max(at, verb)]
        if is_near or is_head or (is_second and len(words[at - 1]) <= _LONGEST_LEAD):
            of_phrases += _phrase_at(words, at, habits.phrases)
        if is_head or at in (verb, verb + 1):
            of_verbs += habits.verbs.get(word, ())
    return _tag(verb, of_phrases + of_verbs)  # "sobbed with joy" is joy


def _is_negated(words: Sequence[str], at: int, habits: Habits) -> bool:
    return not habits.negations.isdisjoint(words[max(0, at - 2) : at])


def _phrase_at(words: Sequence[str], at: int, phrases: Phrases) -> list[str]:
    cues = []
    later = set(words[at + 1 :])
    for rest, cue in phrases.get(words[at], ()):
        if not later.issuperset(rest):
            continue
        following = iter(words[at + 1 : at + 1 + len(rest) + _SLACK])
        if all(word in following for word in rest):
            cues.append(cue)
    return cues


def _tag(verb: int, cues: Sequence[str]) -> SpeechTag:
    manner = emotion = None
    for cue in cues:
        manner, emotion = manner or _MANNERS.get(cue), emotion or _EMOTIONS.get(cue)
    return SpeechTag(verb, manner, emotion)
