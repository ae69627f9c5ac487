"""Gives each stretch of a sentence to the voice that speaks it."""

import logging
from dataclasses import replace
from itertools import groupby

from intone.data import Sentence
from intone.settings import Settings
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Elements, Piece
from intone.ssml.speller import Speller
from intone.write import cut, spoken_parts

logger = logging.getLogger("intone")


class Cast:
    """The narrator, the voice of dialogue, and the voices that the author of SSML input names."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        own = dialect.for_voice(settings.voice)
        self._narrator = Speller(own, settings, settings.voice)
        self._in_root = own.switch == "voices"  # no other element may hold a voice
        self._cut_at_voices = "voice" in own.outside_s
        self._dialogue = None
        if not (voice := settings.dialogue_voice):
            return
        if "voice" in own.tags and not (self._in_root and settings.fragments):
            other = replace(dialect.for_voice(voice), voice_in_request=False)
            self._dialogue = Speller(other, settings, voice)
        else:
            logger.warning("a request of %s has one voice: it reads the dialogue too", own.name)

    def silence(self, home: str) -> list[Piece]:
        """What a document holds if there is nothing to say."""
        return [Piece(self._narrator.voicing(home, home).voice, [])] if self._in_root else []

    def spell(
        self, sentence: Sentence, home: str, paragraph: Elements, marked: bool = True
    ) -> list[Piece]:
        """The sentence as pieces of a document in the language `home`."""
        if not (sentence.parts and self._dialogue) and not (
            sentence.markup and self._cut_at_voices
        ):
            return self._narrator.spell(sentence, home, paragraph, marked)
        turns = self._turns(sentence)
        if self._in_root and len(turns) > 1:
            paragraph = ()  # it would have to end in the middle of the sentence
        pieces: list[Piece] = []
        for stretch, speller in turns:
            own = speller.spell(stretch, home, paragraph, marked and not pieces)
            if speller is not self._narrator and not self._in_root:
                own = [self._in_narration(piece, stretch, home) for piece in own]
            if pieces and own:
                own[0].apart = True
            pieces += own
        return pieces

    def _turns(self, sentence: Sentence) -> list[tuple[Sentence, Speller]]:
        narrator, dialogue = self._narrator, self._dialogue
        if edges := [edge.offset for edge in sentence.markup if edge.tag.name == "voice"]:
            # The author has cast this sentence.
            found = cut(sentence, edges if self._cut_at_voices else ())
            return [(each, narrator) for each in found]
        if not dialogue or not (parts := spoken_parts(sentence)):
            return [(sentence, narrator)]
        firsts = [next(same) for _, same in groupby(parts, lambda part: part.role)]
        found = cut(sentence, [part.start for part in firsts])
        return [
            (replace(each, prosody=part.prosody), dialogue if part.role == "speech" else narrator)
            for each, part in zip(found, firsts, strict=True)
        ]

    def _in_narration(self, piece: Piece, stretch: Sentence, home: str) -> Piece:
        """With its voice inside the paragraph, which then need not end where the voice changes."""
        assert self._dialogue
        voice = self._dialogue.voicing(stretch.lang, home).voice
        narrator = self._narrator.voicing(stretch.lang, home).voice
        if voice == narrator or piece.shared[: len(voice)] != voice:
            return piece
        return replace(piece, shared=narrator + piece.shared[len(voice) :] + voice)
