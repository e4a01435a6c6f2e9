import pytest


@pytest.fixture(autouse=True)
def install_catalog(small_catalog):
    """Give every deck test the card catalog."""
