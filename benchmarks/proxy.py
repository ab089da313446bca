"""A reverse proxy on loopback. It strips a path prefix, and its line can be slow or cut."""

import math
import re
import socket
import socketserver
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Lock, Thread

PREFIX = "/course/ot"
# A browser sends a request only after the last answer, so each one begins a read.
REQUEST = re.compile(rf"\A(GET|HEAD|POST|PUT|DELETE) ({PREFIX})?/".encode())
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def sleep_until(moment):
    if (seconds := moment - time.perf_counter()) > 0:
        time.sleep(seconds)


class Direction:
    """One way of the line, whose bandwidth all connections share. It queues, and loses nothing."""

    def __init__(self, round_trip, megabits):
        self.delay, self.bytes_a_second = round_trip / 2, megabits * 1e6 / 8
        self.free_at, self.lock, self.bytes_carried = 0.0, Lock(), 0

    def carry(self, chunks, destination):
        under_way = SimpleQueue()
        delivering = Thread(target=deliver, args=(under_way, destination), daemon=True)
        delivering.start()
        with suppress(OSError):
            for chunk in chunks:
                with self.lock:
                    start = max(self.free_at, time.perf_counter())
                    self.free_at = start + len(chunk) / self.bytes_a_second
                    self.bytes_carried += len(chunk)
                    under_way.put((self.free_at + self.delay, chunk))
                sleep_until(start)  # So connections take turns.
        under_way.put(None)
        delivering.join()


def deliver(under_way, destination):
    with suppress(OSError):
        for arrival, chunk in iter(under_way.get, None):
            sleep_until(arrival)
            destination.sendall(chunk)
    hang_up(destination)


def chunks_from(connection):
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return iter(lambda: connection.recv(16384), b"")


def hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 64

    def __init__(self, server_address, round_trip, megabits):
        super().__init__(("127.0.0.1", 0), Relay)
        self.lead_to(server_address)
        self.address = f"http://127.0.0.1:{self.server_address[1]}{PREFIX}"
        self.round_trip = round_trip
        self.up, self.down = Direction(round_trip, megabits), Direction(round_trip, megabits)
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


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        time.sleep(proxy.round_trip)  # TCP's handshake.
        if proxy.is_down:
            return
        proxy.clients.add(client)
        with socket.create_connection(("127.0.0.1", proxy.server_port)) as upstream:
            answers = chunks_from(upstream), client
            Thread(target=proxy.down.carry, args=answers, daemon=True).start()
            proxy.up.carry(self.without_the_prefix(), upstream)
        proxy.clients.discard(client)

    def without_the_prefix(self):
        for chunk in chunks_from(self.request):
            if (head := REQUEST.match(chunk)) and not head[2]:
                self.request.sendall(NOT_FOUND)
                return
            yield REQUEST.sub(rb"\1 /", chunk)


@contextmanager
def proxying(address, milliseconds=0, megabits=math.inf):
    """A round trip takes so many `milliseconds`, and each way carries `megabits` a second."""
    with Proxy(address, milliseconds / 1000, megabits) as proxy:
        Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
