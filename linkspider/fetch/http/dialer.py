"""Opens connections, with the address guard, proxy tunnels and TLS."""

import asyncio
import contextlib
import errno
import socket
import ssl
from typing import Any

import aiohappyeyeballs

from linkspider.core import addresses, urls
from linkspider.core.records import AddressPolicy, Fault, Proxy
from linkspider.core.verdicts import status_line
from linkspider.fetch.http import http1
from linkspider.fetch.http.connection import Connection
from linkspider.fetch.http.faults import FetchFailed, classify
from linkspider.fetch.http.resolver import Resolver
from linkspider.fetch.http.tls import Tls

_NEXT_ADDRESS_SECONDS = 0.25  # RFC 8305, 5


class Dialer:
    """Connects to an origin, directly or by a proxy, if the address policy allows it."""

    def __init__(self, authorities: str | None, insecure: bool) -> None:
        self._tls = Tls(authorities, insecure)
        self._resolver = Resolver()

    async def dial(
        self, origin: str, address_policy: AddressPolicy, proxy: Proxy | None
    ) -> Connection:
        if proxy is None:
            return await self._connect(origin, address_policy)
        name, port = _endpoint(origin)
        address = await self._guard_behind_proxy(name, address_policy)
        try:
            connection = await self._connect(proxy.origin, AddressPolicy.ANY)
        except FetchFailed as failure:
            # Our proxy's trouble says nothing about the link.
            fault = Fault.EXHAUSTED if failure.fault is Fault.EXHAUSTED else Fault.UNREACHABLE
            raise FetchFailed(fault, f"the proxy failed: {failure.detail}") from failure
        connection.address, connection.expiry = address, None
        if origin.startswith("https:"):
            try:
                await self._tunnel(connection, name, port, proxy)
            except BaseException:
                connection.abort()
                raise
        return connection

    async def _connect(self, origin: str, address_policy: AddressPolicy) -> Connection:
        name, port = _endpoint(origin)
        try:
            # We connect to the very addresses that the guard judged, so DNS cannot switch them.
            allowed = _guard(name, await self._resolver.resolve(name), address_policy)
            sock = await _first_to_answer(allowed, port)
            try:
                tls = self._tls.arguments(name) if origin.startswith("https:") else {}
                address = sock.getpeername()[0]
                connection = await _open(sock, tls)
            except BaseException:
                sock.close()
                raise
        except OSError as error:
            shown = name if isinstance(error, socket.gaierror) else urls.host(origin)
            raise classify(error, shown) from error
        connection.address = address
        if tls:
            self._read_certificate(connection, name)
        return connection

    async def _guard_behind_proxy(self, name: str, address_policy: AddressPolicy) -> str | None:
        """Judge what the name resolves to here, if anything, as the proxy resolves it itself."""
        if address_policy is AddressPolicy.ANY and not addresses.is_localhost(name):
            return addresses.literal(name)
        try:
            found = await self._resolver.resolve(name)
        except OSError:
            return None
        for address in found:
            _guard(name, [address], address_policy)
        return found[0]

    async def _tunnel(self, connection: Connection, name: str, port: int, proxy: Proxy) -> None:
        authority = f"{name}:{port}"
        request = http1.request("CONNECT", authority, [("Host", authority), *proxy.headers])

        def stop_at_headers(*_: object) -> int:
            exchange.reader.reusable = False
            return 0

        exchange = connection.send(request, stop_at_headers)
        await exchange.done
        status = exchange.reader.status
        if status is None or status >= 300:
            answer = status_line(status) if status else "nothing"
            raise FetchFailed(Fault.UNREACHABLE, f"the proxy answered {answer} for {authority}")
        connection.end_exchange()
        tls = self._tls.arguments(name)
        try:
            secured = await asyncio.get_running_loop().start_tls(
                connection.transport, connection, tls.pop("ssl"), **tls
            )
        except OSError as error:
            raise classify(error, authority) from error
        assert secured is not None
        connection.transport = secured
        self._read_certificate(connection, name)

    def _read_certificate(self, connection: Connection, name: str) -> None:
        """Finish checking the certificate before anything is sent, and note when it expires."""
        certificate = connection.transport.get_extra_info("peercert")
        try:
            self._tls.check_name(name, certificate)
        except FetchFailed:
            connection.abort()
            raise
        if certificate:
            connection.expiry = float(ssl.cert_time_to_seconds(certificate["notAfter"]))


async def _open(sock: socket.socket, tls: dict[str, Any]) -> Connection:
    """Make a connection of the socket, with a handshake if there are `tls` arguments.

    uvloop logs a traceback if it is cancelled just as a handshake ends. So a cancellation cuts the
    socket, and lets the handshake end by itself.
    """
    loop = asyncio.get_running_loop()
    opening = loop.create_task(loop.create_connection(Connection, sock=sock, **tls))
    try:
        return (await asyncio.shield(opening))[1]
    except asyncio.CancelledError:
        with contextlib.suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)
        with contextlib.suppress(OSError):
            (await opening)[1].abort()
        raise


def _endpoint(origin: str) -> tuple[str, int]:
    name, port = urls.split_host(urls.host(origin))
    return name, int(port or (443 if origin.startswith("https:") else 80))


def _guard(name: str, found: list[str], address_policy: AddressPolicy) -> list[str]:
    allowed = [address for address in found if addresses.may_connect(address_policy, address)]
    if not allowed:
        where = "is" if addresses.literal(name) else f"resolves to {found[0]},"
        raise FetchFailed(Fault.PRIVATE, f"{name} {where} a private or local address")
    return allowed


async def _first_to_answer(allowed: list[str], port: int) -> socket.socket:
    entries: list[Any] = []
    for address in allowed:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        entries.append((family, socket.SOCK_STREAM, 0, "", (address, port)))
    try:
        return await aiohappyeyeballs.start_connection(
            entries, happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS if len(entries) > 1 else None
        )
    except OSError as error:
        # With mixed errors the library keeps only their text. One family that we cannot route
        # must not hide the other's refusal.
        if error.errno is None and f"[Errno {errno.ECONNREFUSED}]" in str(error):
            raise ConnectionRefusedError from error
        raise
