import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import SHARED, encode

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared") and not SHARED.is_dir():
        pytest.skip("the real footage is not here")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POSECLS_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.setenv("POSECLS_DATA_DIR", str(tmp_path / ".data"))


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two drawn squats."""
    return encode(tmp_path_factory.mktemp("clip") / "squats.mp4")


@pytest.fixture
def browse():
    """Opens a page in Chromium. `camera` is a Y4M file that stands in for one."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    def open_page(camera=None, **options):
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        if camera:
            flags += ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
            flags += [f"--use-file-for-fake-video-capture={camera}"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport={"width": 360, "height": 740}, **options)
        for event in ("pageerror", "dialog"):
            page.on(event, problems.append)
        return page

    problems = []
    with sync_playwright() as playwright:
        yield open_page
    assert not problems
