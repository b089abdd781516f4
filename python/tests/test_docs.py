import re

import pytest

import skedge


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.torch
def test_every_python_block_of_the_manual_runs(root):
    assert python_blocks(root / "docs/python.md")
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        names = {"__name__": "page"}
        for number, block in enumerate(python_blocks(page), 1):
            exec(compile(block, f"{page.name}, block {number}", "exec"), names)


def test_the_manual_and_the_type_stub_name_every_attribute_of_a_decision(root):
    manual = (root / "docs/python.md").read_text()
    stub = (root / "python/skedge/_native.pyi").read_text()
    for name in dir(skedge.Decision):
        assert name.startswith("_") or (f"`{name}" in manual and f" {name}" in stub), name
