"""Reads files and pipes, and chooses their reader."""
