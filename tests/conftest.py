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


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two drawn squats."""
    return encode(tmp_path_factory.mktemp("clip") / "squats.mp4")
