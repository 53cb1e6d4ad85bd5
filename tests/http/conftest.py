from contextlib import closing

import pytest

from tests.support.cases import Case


@pytest.fixture
def case(server):
    with closing(Case(server)) as made:
        yield made
