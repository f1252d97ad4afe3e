"""A forward proxy that reaches only 127.0.0.1, whatever name it is given."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

from harness.server import Server


class Proxy(Server):
    def _answer(self, sock, head, reuse):
        self.log.append(head.decode())
        method, target, _ = head.decode().split(" ", 2)
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        with socket.create_connection(("127.0.0.1", url.port)) as origin:
            if method == "CONNECT":
                sock.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
                threading.Thread(target=_pipe, args=(sock, origin), daemon=True).start()
            else:
                lines = head.replace(f"http://{url.netloc}".encode(), b"", 1).split(b"\r\n")
                origin.sendall(b"\r\n".join(x for x in lines if not x.startswith(b"Proxy-")))
                origin.shutdown(socket.SHUT_WR)
            _pipe(origin, sock)
        return False


def _pipe(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
