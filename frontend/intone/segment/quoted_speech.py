"""Tells quoted speech from narration."""

import re

from intone.data import Sentence

_CLOSERS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "‘": "’'", "‚": "‘’", "'": "'’"}

# A single mark inside a word, or before a digit, is an apostrophe.
_MARK = re.compile(r"[\"“”„«»]|(?<!\w)['‘‚](?=[^\W\d_a-z])|(?<=[.,!?…—-])['’‘](?!\w)")
_DASH = re.compile(r"[—―]|(?<!\S)(?:--?|–)|(?:--?|–)(?!\w)")
_SPEECH_ENDINGS = tuple(".,!?…;\u037e—-")


class QuoteTracker:
    """Follows quotation marks and dialogue dashes through one input."""

    def __init__(self) -> None:
        self._closers = ""  # of the quotation that is open
        self._dashed = False  # the paragraph began with a dialogue dash
        self._speaking = False  # within such a paragraph

    def is_speech(self, sentence: Sentence) -> bool:
        """Whether the sentence holds speech. A few quoted words, as in a title, are not speech."""
        text = sentence.text
        if sentence.follows not in ("sentence", "clause"):
            self._closers, self._speaking = "", False
            self._dashed = _DASH.match(text) is not None
        if self._dashed:
            dashes = len(_DASH.findall(text))
            spoke = self._speaking or dashes > 0
            self._speaking = (self._speaking and not _DASH.match(text)) != bool(dashes % 2)
            return spoke

        spoke, opened = bool(self._closers), 0
        for mark in _MARK.finditer(text):
            if not self._closers:
                self._closers, opened = _CLOSERS.get(mark[0], ""), mark.end()
            elif mark[0] in self._closers:
                quoted, self._closers = text[opened : mark.start()], ""
                spoke = (
                    spoke
                    or opened == 1
                    or quoted.endswith(_SPEECH_ENDINGS)
                    or quoted.count(" ") > 3
                )
        return spoke or bool(self._closers)
