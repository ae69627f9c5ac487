"""Rebuilds the neural adapter (the teacher) and the default sentence models (its students)."""
