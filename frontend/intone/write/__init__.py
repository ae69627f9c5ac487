"""Writes analysed sentences out, through a writer, to a pipe or to files."""
