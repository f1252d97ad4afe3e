import pytest
from harness.trouble import Site


@pytest.fixture
def site(simulate):
    """A simulated site that a test can put in trouble."""
    site = Site()
    simulate.site.otherwise = site.answer
    return site
