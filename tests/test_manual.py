"""The manual shows what the product really does."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^\$ echo (.*) \| intone(.*)\n((?:[^$`\n].*\n|\n)+)", re.MULTILINE)
EXAMPLES = [
    example
    for page in PAGES
    if page.name != "plugins.md"  # its examples need their plugins, and have tests of their own
    for example in EXAMPLE.findall(page.read_text("utf-8"))
]


def output_of(text, options):
    command = [sys.executable, "-m", "intone", *shlex.split(options)]
    given = shlex.split(text)[0] + "\n"
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=False)
    return done.stdout + done.stderr


@pytest.mark.parametrize(("text", "options", "shown"), EXAMPLES, ids=[e[0][:30] for e in EXAMPLES])
def test_examples_show_real_output(text, options, shown):
    assert output_of(text, options) == shown


def test_the_readme_shows_lines_of_the_storys_real_output():
    shown = re.search(r"```xml\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1].splitlines()
    real = output_of("''", shlex.quote(str(ROOT / "examples/story.txt"))).splitlines()
    assert [line for line in real if line in shown] == shown


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_to_sections_find_their_heading(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    links = re.findall(r"\]\(((?:[\w./-]+\.md)?)#([^)]+)\)", page.read_text("utf-8"))
    lost = [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))]
    assert lost == []
