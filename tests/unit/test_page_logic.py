"""Runs tests/page in Node: the page's queue, recovery and stash, with a fake worker and a fake storage."""

import subprocess

import pytest

from tools.node import node_and_npm
from tools.sources import ROOT


@pytest.mark.parametrize("file", sorted((ROOT / "tests" / "page").glob("*.test.js")), ids=lambda file: file.name)
def test_in_node(file):
    ran = subprocess.run([node_and_npm()[0], "--test", file], capture_output=True, encoding="utf-8", check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
