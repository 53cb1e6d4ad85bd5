import pytest

from tests.support.imports import Importer


@pytest.fixture
def importer(store, tmp_path):
    return Importer(store, tmp_path).with_persons()
