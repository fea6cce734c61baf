"""Real Chromium, a web server and axe-core. Tests outside this folder import the fixtures that they use."""

import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

JENKINS_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self'"
SUB_PATH = "/job/nightly/reports/"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def find_chromium():
    return find_browser("Chromium", ["chromium", "chromium-browser", "google-chrome"])


def find_browser(title, programs):
    """Skips the test when there is none, or fails it under CI."""
    variable = f"TALLYBOOK_{title.upper()}"
    chosen = os.environ.get(variable)
    for name in [chosen] if chosen else programs:
        if path := shutil.which(name):
            return path
    if chosen:
        pytest.fail(f"{variable} is {chosen}, which is not a program.", pytrace=False)
    message = f"Browser tests need {title}. Put it on PATH, or set {variable} to its path."
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE_FLAGS)


# Playwright holds the thread's event loop while it runs, so it must end before another module's tests begin.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as own:
        yield own


@pytest.fixture
def new_page(browser):
    """Opens a page with empty storage. Takes Playwright's context options, such as `java_script_enabled=False`.

    An uncaught error in a page's script fails the test.
    """
    script_errors = []

    def open_page(**options):
        context = contexts.enter_context(browser.new_context(**options))
        context.set_default_timeout(15_000)
        context.on("weberror", lambda event: script_errors.append(event.error.message))
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert script_errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@contextmanager
def serve(folder, *, jenkins=False, policy=None):
    """Serves `folder` on loopback, under a sub-path only, and yields its address, which ends in a slash."""
    policy = JENKINS_POLICY if jenkins else policy

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def send_head(self):
            return super().send_head() if self.path.startswith(SUB_PATH) else self.send_error(HTTPStatus.NOT_FOUND)

        def translate_path(self, path):
            return super().translate_path("/" + path.removeprefix(SUB_PATH))

        def end_headers(self):
            if policy:
                self.send_header("Content-Security-Policy", policy)
            super().end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def accessibility_violations(page):
    """A line for each element that breaks WCAG 2.2 AA, by axe-core. The page must allow scripts."""
    # Preloading fetches the stylesheets again, which a page on file:// may not do.
    options = {"runOnly": WCAG_22_AA, "resultTypes": ["violations"], "preload": False}
    return [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in Axe().run(page, options=options).response["violations"]
        for node in violation["nodes"]
    ]
