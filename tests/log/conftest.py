import pytest

import posecls
from tests.log.workouts import DATE, of_file, workout


@pytest.fixture
def log():
    log = posecls.Log()
    log.keep(of_file(workout()), "Ana", date=DATE)
    return log
