"""Follows the language through an input, from the text so far alone."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from unicodedata import normalize

from intone.data import Boundary
from intone.language import Language, primary_code
from intone.segment.language_detection import NOT_LATIN, SAMPLE, Detector
from intone.segment.splitting_rules import Script, SplittingRules

_LATIN = re.compile("[a-zA-ZÀ-ɏ]")
# A lone letter may be a symbol.
_OTHER_SCRIPT = re.compile(f"{NOT_LATIN.pattern}{{2,}}")
_WORD = re.compile(r"(?<![^\s\"'“„‘«»(\[¿¡—–-])[^\W\d_]++(?:['’-][^\W\d_]++)*(?![\w@/]|\.\w)")

# How much likelier than the current language another must be, by the number of plain words.
_TO_LEAVE_FALLBACK = (float("inf"), 2000, 30, 3, 1.5, 1)
_TO_SWITCH_AT_PARAGRAPH = (float("inf"), float("inf"), 3000, 100, 15, 5, 3)
_TO_SWITCH_IN_PARAGRAPH = (float("inf"), float("inf"), float("inf"), 1000, 200, 40, 20, 10)

_TELLING_WORDS = 4  # a sentence with as many plain words need not wait for the next
_TELLING_ODDS = 5  # nor a shorter one, if its language is so much likelier than any other
_LONGEST_ASIDE = 4  # words of a greeting that opens a later paragraph


class LanguageTracker:
    """For an input whose language was named."""

    def __init__(
        self,
        tag: str,
        rules: SplittingRules,
        abbreviations: Sequence[str],
        installed: Callable[[], Sequence[Language]],
    ) -> None:
        self.current = self._default = tag
        self.has_told = True  # whether `current` rests on more than the fallback
        self._installed = installed
        self._abbreviations = tuple(abbreviations)
        self.any_rules = _with_titles(rules, self._abbreviations)

    @cached_property
    def scripts(self) -> tuple[Script, ...]:
        """Of all languages, since a text may quote any."""
        return tuple(filter(None, (each.splitting.script for each in self._installed())))

    def rules_for(self, text: str) -> SplittingRules:
        """The rules for a sentence that begins with this text."""
        return self.any_rules

    def settle(self, text: str, chunks: list[str], follows: Boundary) -> str:
        """The language tag of a finished sentence. `chunks` is `text.split()`."""
        return self.current

    def impose(self, tag: str | None) -> None:
        """Take the source's word for the language, until it is None again."""
        self.current = tag or self._default

    def reset(self) -> None:
        self.current = self._default

    def expect_opening(self) -> None:
        """The next sentence begins a speaker's turn."""


@lru_cache(maxsize=64)
def _with_titles(rules: SplittingRules, titles: tuple[str, ...]) -> SplittingRules:
    return rules.with_titles(titles)


class DetectingTracker(LanguageTracker):
    """Stays in a language until there is strong evidence for another."""

    def __init__(self, detector: Detector, fallback: str, abbreviations: Sequence[str]) -> None:
        super().__init__(fallback, detector.any_rules, abbreviations, lambda: detector.languages)
        self._detector = detector
        self._imposed = False
        self.reset()

    def reset(self) -> None:
        self._move_to(primary_code(self._default))
        self._seen: set[str] = set()  # the languages that there has been evidence for
        self.has_told = self._opens_turn = False

    def expect_opening(self) -> None:
        self._opens_turn = True

    def impose(self, tag: str | None) -> None:
        self._imposed = tag is not None
        if tag is not None:
            self._enter(primary_code(tag).lower())
            self.current = tag

    def rules_for(self, text: str) -> SplittingRules:
        detector = self._detector
        found = detector.all_markers.intersection(text.split())
        if self._imposed or (self._seen and found <= self._markers):
            code = self._code
        elif found:
            votes = detector.votes(sorted(found))
            code = max(sorted(votes), key=lambda each: (votes[each], each == self._code))
        else:
            return self.any_rules
        if not self._imposed and not text.isascii():
            code = detector.script_of(text[-12:]) or code
        if code not in detector.rules:
            return self.any_rules
        return _with_titles(detector.rules[code], self._abbreviations)

    def settle(self, text: str, chunks: list[str], follows: Boundary) -> str:
        opens_turn, self._opens_turn = self._opens_turn, False
        if self._is_confirmed(chunks, follows):
            if not self._seen:
                self._enter(self._code)
        elif not self._imposed:
            opens = opens_turn or follows not in ("sentence", "clause")
            may_greet = not self._seen or (opens and len(chunks) <= _LONGEST_ASIDE)
            code = self._judge(text, follows, may_greet and self._follow_greeting(text))
            if code is not None and (code != self._code or not self._seen):
                self._enter(code)
        return self.current

    def _is_confirmed(self, chunks: list[str], follows: Boundary) -> bool:
        """Most sentences show by their commonest words that nothing has changed."""
        own, foreign = self._markers, self._foreign
        if not self._seen:
            return foreign.isdisjoint(chunks) and len(own.intersection(chunks)) > 2
        if follows == "sentence" and foreign.isdisjoint(chunks):
            return not own.isdisjoint(chunks)
        # One may be a stray, as `los` in German.
        return len(foreign.intersection(chunks)) < 2 and len(own.intersection(chunks)) > 1

    def _follow_greeting(self, text: str) -> bool:
        """A greeting tells the language at once, but the next sentence may easily overrule it."""
        codes = self._detector.greeted_in(normalize("NFC", text))
        if len(codes) != 1:
            if codes and not self.has_told and self._code not in codes:
                self._move_to(codes[0])  # for `Claro.` a better guess than the fallback
            return False
        (code,) = codes
        # Later on it may be a character's, in quotes, or a loan such as `Sorry!` or `Hi!`.
        is_own = (text[0].isalpha() or text[0] in "¿¡") and code not in self._detector.overrated
        if not self.has_told or (is_own and code != self._code):
            self._move_to(code)
            self._seen.clear()
            self.has_told = True
        return code == self._code

    def _enter(self, code: str) -> None:
        self._move_to(code)
        self._seen.add(code)
        self.has_told = True

    def _move_to(self, code: str) -> None:
        self._code = code
        self._markers = self._detector.markers.get(code, frozenset())
        self._foreign = self._detector.foreign.get(code, self._detector.all_markers)
        # The fallback's region stands for its language: pt-BR, not just pt.
        self.current = self._default if code == primary_code(self._default) else code

    def _judge(self, text: str, follows: Boundary, greets: bool) -> str | None:
        """The sentence's language, or None if it does not tell."""
        detector = self._detector
        if not text.isascii():
            text = normalize("NFC", text)
        elif len(self._seen) == 1 and text.count(" ") < 2:
            return None
        if not text.isascii() and NOT_LATIN.search(text):
            latin = len(_LATIN.findall(text))
            if code := detector.script_of(text, latin):
                return code
            if 3 * sum(map(len, _OTHER_SCRIPT.findall(text))) > max(latin, 3):
                return self._judge_other_script(text)
        written = _WORD.findall(text, 0, 2 * SAMPLE)
        words = " ".join(written).lower().split()
        found = detector.all_markers.intersection(words)
        if self._markers and found <= self._markers and (self._seen or len(found) > 1):
            # With its punctuation off, a sentence may yet show enough of the language's words.
            common = 2 * len(found) + len(detector.rules[self._code].starters.intersection(words))
            if 3 * common > len(words) + 2 * (follows != "sentence"):
                return self._code
        votes = detector.votes(words)
        if len(votes) == 1 and len(words) <= 3 and (only := next(iter(votes))) in self._seen:
            return only

        shouted = text.isupper()
        # A word with a capital may be a name, which belongs to no language.
        plain = len(words) if shouted else len({word for word in written if word.islower()})
        nameless = plain + 1  # with the first word, which has a capital anyway
        if plain or votes:
            plain += (len(set(words)) - plain + 1) // 2
        elif not self._seen:
            plain = len(words) // 2
        needed: Sequence[float]
        if not self._seen:
            needed = _TO_LEAVE_FALLBACK
        elif follows in ("sentence", "clause"):
            needed = _TO_SWITCH_IN_PARAGRAPH
        else:
            needed = _TO_SWITCH_AT_PARAGRAPH
        odds = needed[min(plain, len(needed) - 1)]
        if odds == float("inf"):
            return None

        if greets:
            votes[self._code] += 1
        sample = " ".join(words)[:SAMPLE]
        probabilities = detector.probabilities(sample if shouted or text.istitle() else text)
        unchanged = self._code if plain >= _TELLING_WORDS else None
        self.has_told |= plain >= _TELLING_WORDS
        is_expected = set(votes) == {self._code} or (self._seen and not votes)
        if is_expected and probabilities.get(self._code, 0) > 0.9:
            self.has_told = True
            return unchanged
        sample += "".join(mark for mark in "¿¡" if mark in text)
        scores = detector.scores(probabilities, votes, sample, min(plain, nameless), self._code)
        best = max(scores, key=scores.__getitem__)
        if best == self._code:
            self.has_told |= scores[best] >= _TELLING_ODDS * (sum(scores.values()) - scores[best])
            return unchanged
        # One of ours would show in some word or spelling, unless the detector is sure.
        if self._seen and probabilities.get(best, 0) < 0.9 and not detector.shows(best, sample):
            return None
        return best if scores[best] >= odds * scores[self._code] else None

    def _judge_other_script(self, text: str) -> str:
        probabilities = self._detector.probabilities(" ".join(_LATIN.sub("", text).split()))
        # Neighbours in one script are hard to tell apart by a few words.
        stays = (
            self._code in probabilities
            and len(text) < 30
            and self._code not in self._detector.rules
        )
        return self._code if stays else max(probabilities, key=probabilities.__getitem__)
