import pytest

from tests.app.serving import running


@pytest.fixture
def app():
    with running() as app:
        yield app


@pytest.fixture
def address(app):
    return app.entrance.address
