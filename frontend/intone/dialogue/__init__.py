"""Divides sentences into quoted speech and narration, and reads their speech tags."""
