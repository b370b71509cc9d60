from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("name", ["neovim.lua", "helix.toml", "emacs.el"])
def test_the_page_shows_the_example(name):
    example = (ROOT / "examples" / "editors" / name).read_text("utf-8")
    assert f"\n{example}```\n" in (ROOT / "docs" / "other-editors.md").read_text("utf-8")
