"""Builds, calls and checks a classifier, and explains its verdict."""

from intone.classify.deciding import feeling_predictions, polarity_predictions, topic_predictions

__all__ = ["feeling_predictions", "polarity_predictions", "topic_predictions"]
