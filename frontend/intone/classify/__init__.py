"""Builds, calls and checks a classifier, and explains its verdict."""
