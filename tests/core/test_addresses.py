"""Which addresses a request may connect to."""

import pytest

from linkspider.core import addresses
from linkspider.core.records import AddressPolicy


@pytest.mark.parametrize(
    ("least", "listed"),
    [
        (AddressPolicy.PUBLIC, "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34"),
        (
            AddressPolicy.PRIVATE,
            "127.0.0.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 ::1 :: fd12::1",
        ),
        (AddressPolicy.PRIVATE, "::ffff:10.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: fec0::1"),
        (
            AddressPolicy.ANY,
            "169.254.169.254 fe80::1%eth0 ::ffff:169.254.1.1 fd00:ec2::254 224.0.0.1",
        ),
    ],
)
def test_policy_that_an_address_needs(least, listed):
    for address in listed.split():
        allowed = [r for r in AddressPolicy if addresses.may_connect(r, address)]
        assert allowed == list(AddressPolicy)[list(AddressPolicy).index(least) :], address
