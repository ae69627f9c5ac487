"""Reads and writes files: tables, norms, corpora and stored lexica."""
