"""Rates words: tokenizes sentences, looks their words up, and reads them in context."""
