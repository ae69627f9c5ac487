"""Rates whole sentences, and describes them to classifiers."""

from intone.rate.arithmetic import product, softmax
from intone.rate.features import lexicon_vad, sentence_features, topic_shares
from intone.rate.rating import POLARITIES, Rating
from intone.rate.step import NETWORK_FILE, blended, rate_sentences
from intone.rate.topics import GENERAL, TOPICS

__all__ = [
    "GENERAL",
    "NETWORK_FILE",
    "POLARITIES",
    "TOPICS",
    "Rating",
    "blended",
    "lexicon_vad",
    "product",
    "rate_sentences",
    "sentence_features",
    "softmax",
    "topic_shares",
]
