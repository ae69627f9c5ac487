"""Builds, calls and checks a classifier, and explains its verdict."""

from intone.classify.emotion import likeliest_emotions

__all__ = ["likeliest_emotions"]
