"""Start servers on loopback and drive them in Chromium. The benchmarks use this too."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.request import ProxyHandler, build_opener

import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[2]
KMEOT = [sys.executable, "-c", "from kmeot_ui.cli import main; main()", "--port"]
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]
http = build_opener(ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=KMEOT, cwd=ROOT, health="_stcore/health", **environment):
    """Yields the address and the process. The port is appended to the command."""
    port = free_port()
    quiet = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}
    variables = os.environ | quiet | environment
    process = subprocess.Popen(
        [*command, str(port)], cwd=cwd, env=variables, stdout=subprocess.DEVNULL
    )
    address = f"http://127.0.0.1:{port}"
    if base := environment.get("STREAMLIT_SERVER_BASE_URL_PATH"):
        address += f"/{base}"
    try:
        for _ in range(1200):
            try:
                http.open(f"{address}/{health}", timeout=5).close()
                break
            except OSError:
                if process.poll() is not None:
                    raise RuntimeError(f"{command} stopped while starting") from None
                time.sleep(0.05)
        yield address, process
    finally:
        workers = psutil.Process(process.pid).children(recursive=True)
        for each in (process, *workers):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@contextmanager
def serving_script(name):
    """A yardstick app, in a folder of its own so that it runs on Streamlit's defaults."""
    command = [sys.executable, "-m", "streamlit", "run", name, "--server.address", "127.0.0.1"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "benchmarks" / name, folder)
        with serving([*command, "--server.port"], cwd=folder) as served:
            yield served


@contextmanager
def serving_files(folder, script_sources="'self' 'unsafe-eval' 'unsafe-inline'"):
    """A host that limits scripts, by default as the learning platform Canvas can."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", f"script-src {script_sources}")
            super().end_headers()

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chromium_path(playwright):
    names = (os.environ.get("KMEOT_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(
        filter(None, map(shutil.which, (*names, playwright.chromium.executable_path))), None
    )


@contextmanager
def chromium(*more_flags):
    """Yields a browser, or None if there is none to start."""
    with sync_playwright() as playwright:
        path = chromium_path(playwright)
        flags = ["--disable-gpu", "--disable-background-networking", *more_flags]
        yield path and playwright.chromium.launch(executable_path=path, args=flags)


def new_window(browser, **options):
    return browser.new_context(viewport={"width": 1366, "height": 768}, **options)


def new_page(browser, **options):
    return new_window(browser, **options).new_page()


def settle(page):
    board = page.wait_for_selector('[data-state="settled"], [data-state="failed"]', timeout=90_000)
    assert board.get_attribute("data-state") == "settled", page.locator(".messages").inner_text()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def slider(page, label):
    return page.locator(f'input[type="range"][aria-label^="{label}"]').first


def reveal(control):
    """Opens the drawer that holds it, if there is one."""
    control.evaluate("(node) => node.closest('details')?.setAttribute('open', '')")
    return control


def panel(page, name):
    return page.locator(f'[data-testid="live-panel"][data-name="{name}"]')


def frames(page, name):
    return int(panel(page, name).get_attribute("data-frame"))


def hold_and_sweep(page, label, seconds):
    """Drag to and fro over the middle of a slider, and leave the button down."""
    box = slider(page, label).bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        place = 0.2 + 0.6 * abs((elapsed + 0.5) % 2 - 1)
        page.mouse.move(box["x"] + place * box["width"], y)
    return elapsed


def open_socket(address, path, **options):
    return connect(f"ws{address[4:]}/{path}", proxy=None, **options)


def open_and_close_tab(address):
    """All that Streamlit sees of a tab: a session that starts its script, and ends."""
    with open_socket(address, "_stcore/stream", subprotocols=["streamlit"]) as session:
        session.send(BackMsg(rerun_script={"query_string": ""}).SerializeToString())
        session.recv(timeout=60)


class Guest:
    """A visitor without a browser, who sends the requests that a page would."""

    def __init__(self, address):
        self.sockets, self.stream = ExitStack(), zlib.decompressobj()
        self.frames = self.sockets.enter_context(open_socket(address, "api/frames", max_size=None))

    def leave(self):
        self.sockets.close()

    def ask(self, **asked):
        self.frames.send(json.dumps(asked))
        return self.receive()

    def receive(self, timeout=120):
        return json.loads(self.stream.decompress(self.frames.recv(timeout)))

    def frame(self, values, page="transport", refine=False, **more):
        return self.ask(page=page, values=values, refine=refine, **more)

    def finished(self, values, page="transport"):
        answer = self.frame(values, page)
        while answer["progress"] is not None:
            answer = self.frame(values, page, refine=True)
        return answer
