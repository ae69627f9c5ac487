from functools import cache

import pytest
from lxml import etree

from intone import Frontend


@pytest.fixture(scope="session")
def frontend():
    """Builds front ends that share their models."""
    return cache(Frontend().with_options)


@pytest.fixture(scope="session")
def schemas(shared):
    files = {"w3c": "ssml11/ssmlv1p1-core.xsd", "w3c-1.0": "ssml10/synthesis.xsd"}
    return {name: etree.XMLSchema(file=str(shared / "schemas" / f)) for name, f in files.items()}
