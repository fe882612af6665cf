"""Drives headless Chromium over its DevTools pipe, with no port open and no network."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe"]


class Chromium:
    """One browser with one tab. Use it in a `with` statement."""

    def __init__(self):
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        if not program:
            pytest.skip("chromium is not installed")
        self.profile = tempfile.mkdtemp(prefix="mhtscan-chromium-")
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # The browser expects the two pipes as descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *FLAGS,
             *as_root, f"--user-data-dir={self.profile}", "about:blank"],
            stdin=commands, stdout=replies, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)
        self.unread = b""
        self.last_id = 0
        self.events = []
        self.session = None
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target,
                                 flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Network.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.commands)
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        os.close(self.replies)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self, deadline):
        while b"\0" not in self.unread:
            if not select.select([self.replies], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError("Chromium does not answer")
            chunk = os.read(self.replies, 1 << 20)
            if not chunk:
                raise EOFError("Chromium has gone")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params}
        if self.session:
            command["sessionId"] = self.session
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        deadline = time.monotonic() + 120
        while (reply := self.receive(deadline)).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def open(self, url):
        """Loads a URL and its frames. `events` then holds what happened meanwhile."""
        self.events.clear()
        frame = self.call("Page.navigate", url=url)["frameId"]
        deadline = time.monotonic() + 120
        while not any(event["method"] == "Page.frameStoppedLoading"
                      and event["params"]["frameId"] == frame for event in self.events):
            self.receive(deadline)

    def requests(self):
        """The URLs that were asked for since `open`."""
        return [event["params"]["request"]["url"] for event in self.events
                if event["method"] == "Network.requestWillBeSent"]

    def evaluate(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return result["result"].get("value")

    def text(self):
        """The text of the page and its frames, which works where scripts are off too."""
        def walk(node):
            below = node.get("children", []) + [node.get("contentDocument")]
            own = node["nodeValue"] if node["nodeType"] == 3 else ""
            return own + "".join(walk(child) for child in below if child)
        return walk(self.call("DOM.getDocument", depth=-1, pierce=True)["root"])

    def snapshot(self):
        """The page as MHTML."""
        return self.call("Page.captureSnapshot", format="mhtml")["data"].encode()

    def screenshot(self, width=1200, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        return base64.b64decode(self.call("Page.captureScreenshot", format="png")["data"])
