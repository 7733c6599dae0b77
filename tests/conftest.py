import os
import shutil

import pytest
from lab import ROOT, Lab, analyse


@pytest.fixture(scope="session", autouse=True)
def own_config_folder(tmp_path_factory):
    """Tests must neither use nor make the developer's pseudonym key."""
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "a study")


@pytest.fixture
def other_lab(tmp_path):
    return Lab(tmp_path / "another")


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    return analyse(ROOT / "config" / "config.yaml", tmp_path_factory.mktemp("example") / "out", publish=True)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
