"""A reverse proxy on loopback, which strips a path prefix and whose line can be cut."""

import re
import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread

PREFIX = "/course/ot"


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_address):
        super().__init__(("127.0.0.1", 0), Relay)
        self.lead_to(server_address)
        self.address = f"http://127.0.0.1:{self.server_address[1]}{PREFIX}"
        self.is_down = False
        self.clients = set()

    def lead_to(self, server_address):
        self.server_port = int(server_address.rpartition(":")[2])

    @contextmanager
    def outage(self):
        self.is_down = True
        for client in self.clients.copy():
            hang_up(client)
        yield
        self.is_down = False


class Relay(socketserver.StreamRequestHandler):
    """One request for each connection, so that only its head needs rewriting."""

    def handle(self):
        head = b""
        while (line := self.rfile.readline()).strip():
            head += line
        if self.server.is_down or not head:
            return
        head, stripped = re.subn(rf"\A(\w+ ){PREFIX}/".encode(), rb"\1/", head)
        if not stripped:
            self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            return
        head = re.sub(rb"(?i)connection: keep-alive", b"Connection: close", head)
        self.server.clients.add(self.request)
        with socket.create_connection(("127.0.0.1", self.server.server_port)) as upstream:
            upstream.sendall(head + b"\r\n")
            Thread(target=pump, args=(upstream.recv, self.request), daemon=True).start()
            pump(self.rfile.read1, upstream)
        self.server.clients.discard(self.request)


def pump(read, destination):
    with suppress(OSError):
        while data := read(65536):
            destination.sendall(data)
    hang_up(destination)


def hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def proxying(address):
    with Proxy(address) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
