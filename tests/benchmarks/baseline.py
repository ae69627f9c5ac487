"""What a user would write today: spaCy's sentencizer, VADER and lxml.

python tests/benchmarks/baseline.py < text
"""

import sys

import spacy
from lxml import etree
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


class Baseline:
    def __init__(self):
        self.nlp = spacy.blank("en")
        self.nlp.add_pipe("sentencizer")
        self.vader = SentimentIntensityAnalyzer()

    def ssml(self, text):
        root = etree.Element("speak")
        for doc in self.nlp.pipe(" ".join(block.split()) for block in text.split("\n\n")):
            paragraph = etree.SubElement(root, "p")
            for sentence in doc.sents:
                words = sentence.text
                score = self.vader.polarity_scores(words)["compound"]
                element = etree.SubElement(paragraph, "s")
                if abs(score) >= 0.05:
                    element = etree.SubElement(element, "prosody", pitch=f"{2 * score:+.1f}st")
                element.text = words
        return etree.tostring(root, encoding="unicode")


if __name__ == "__main__":
    sys.stdout.write(Baseline().ssml(sys.stdin.read()))
