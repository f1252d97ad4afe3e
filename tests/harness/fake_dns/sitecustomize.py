"""Loaded into every audit that a test starts, so that no look-up leaves the machine.

FAKE_DNS maps names to addresses, or to "down" for a resolver that gives no answer.
"""

import json
import os
import socket

_names = json.loads(os.environ.get("FAKE_DNS", "{}"))
_real = socket.getaddrinfo


def _getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
    address = _names.get(host, _names.get("*", host))
    if address == "down":
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
    return _real(address, port, family, type, proto, flags | socket.AI_NUMERICHOST)


socket.getaddrinfo = _getaddrinfo
