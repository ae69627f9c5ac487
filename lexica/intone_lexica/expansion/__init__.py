"""From a thousand rated words and a similarity between words to a whole lexicon."""
