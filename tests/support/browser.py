"""Headless Chromium, driven through its debugging pipe, with no network."""

import base64
import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any


class Browser:
    def __init__(self, profile: Path) -> None:
        flags = (
            "--headless --no-sandbox --disable-gpu --no-zygote --disable-background-networking --remote-debugging-pipe"
        )
        command = f'exec unshare --net chromium {flags} --user-data-dir="$0" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self._process = subprocess.Popen(
            ["sh", "-c", command, profile], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._heard = b""
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        self._call("Page.enable")

    def close(self) -> None:
        with self._process:
            os.killpg(self._process.pid, signal.SIGKILL)

    def _wait_for(self, key: str, value: object) -> dict[str, Any]:
        assert self._process.stdout
        while True:
            while b"\0" not in self._heard:
                more = os.read(self._process.stdout.fileno(), 1 << 16)
                assert more, "Chromium has ended"
                self._heard += more
            text, self._heard = self._heard.split(b"\0", 1)
            message: dict[str, Any] = json.loads(text)
            if message.get(key) == value:
                return message

    def _send(self, method: str, **params: Any) -> None:
        assert self._process.stdin
        self._process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self._session}).encode() + b"\0"
        )
        self._process.stdin.flush()

    def _call(self, method: str, **params: Any) -> Any:
        self._send(method, **params)
        return self._wait_for("id", 1)["result"]

    def open(self, page: Path, width: int = 1100, scheme: str = "light") -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=400, deviceScaleFactor=1, mobile=False)
        self._call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._send("Page.navigate", url=page.as_uri())
        self._wait_for("method", "Page.loadEventFired")

    def value(self, expression: str) -> Any:
        answer = self._call("Runtime.evaluate", expression=expression, returnByValue=True, userGesture=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        found: list[str] = self.value(f"[...document.querySelectorAll({selector!r})].map(one => one.textContent)")
        return found

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self._call("Page.captureScreenshot", captureBeyondViewport=True)["data"]))
