"""Drives the system's own Firefox by WebDriver BiDi, which is built into it. Playwright needs a build of its own."""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from copy import copy
from itertools import count

from tests.browser.fixtures import find_browser

PATIENCE_SECONDS = 30
_SHOWN = "[...document.querySelectorAll({})].filter((each) => each.checkVisibility())"


class ScriptError(Exception):
    pass


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def visit(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def back(self):
        self._send("browsingContext.traverseHistory", context=self._context, delta=-1)

    def frame(self):
        """Returns the page's first frame, to be read like a tab."""
        frame = copy(self)
        frame._context = self._send("browsingContext.getTree")["contexts"][0]["children"][0]["context"]
        return frame

    def evaluate(self, expression):
        return json.loads(self._run(f"JSON.stringify({expression})")["value"])

    def shows(self, selector, texts):
        """Waits until the elements that are displayed have exactly these texts, or are this many."""
        shown = _SHOWN.format(json.dumps(selector))
        expression = f"{shown}.length" if isinstance(texts, int) else f"{shown}.map((each) => each.textContent.trim())"
        self._until(lambda: self.evaluate(expression), lambda found: found == texts)

    def click(self, selector, text=""):
        """Clicks with the mouse on the first displayed element that has the text."""
        target = f"{_SHOWN.format(json.dumps(selector))}.find((each) => each.textContent.includes({json.dumps(text)}))"
        node = self._until(
            lambda: self._run(f"document.readyState === 'complete' && {target}"), lambda found: "sharedId" in found
        )
        self._run(f"{target}.scrollIntoView({{ block: 'center' }})")
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses])

    def type(self, text):
        self._act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def _until(self, look, is_right):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                if is_right(found := look()):
                    return found
            except ScriptError as error:  # As when one page is giving way to the next.
                found = error
            assert time.monotonic() < deadline, f"Firefox has {found!r}"
            time.sleep(0.05)

    def _run(self, expression):
        reply = self._send(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=False
        )
        if reply["type"] != "success":
            raise ScriptError(reply["exceptionDetails"]["text"])
        return reply["result"]

    def _send(self, method, **parameters):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": parameters}))
        reply = json.loads(self._socket.recv(PATIENCE_SECONDS * 2))
        if reply["type"] == "error":
            raise ScriptError(reply["message"])
        return reply["result"]


@contextmanager
def firefox_tab(profile):
    from websockets.sync.client import connect

    program = find_browser("Firefox", ["firefox-esr", "firefox"])
    command = [
        program,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port",
        "0",
        "about:blank",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[1] for line in process.stderr if (found := re.search(r"listening on (ws://\S+)", line))
            )
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
