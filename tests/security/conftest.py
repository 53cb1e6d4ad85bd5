import pytest
from hypothesis import HealthCheck, Phase, seed, settings

from tests.security.functions import Functions


@pytest.fixture(scope="module")
def functions(module_store):
    return Functions(module_store)


@pytest.fixture
def seeded(soak):
    """Gives a Hypothesis test its seed and size. Shrinking would take minutes against a real store."""

    def decorate(*, quick, long):
        sized = settings(
            max_examples=soak.size(quick=quick, long=long),
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        return lambda test: seed(soak.seed)(sized(test))

    return decorate
