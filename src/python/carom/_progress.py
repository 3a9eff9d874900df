"""The line that shows how far a long call has come."""
import sys
import time
from typing import Any

FIRST_SHOWN_S = 0.5
REDRAWN_S = 0.2


class Progress:
    """It shows only on a terminal or in a notebook, and erases itself."""

    def __init__(self, quiet: bool) -> None:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._start = time.monotonic()
        self._due = self._start + FIRST_SHOWN_S if watched and not quiet else float("inf")
        self._width = 0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if now >= self._due and 0 < done <= total:
            self._due = now + REDRAWN_S
            self._show(f"carom: {done / total:.0%}, {(now - self._start) * (total / done - 1):.0f} s left")

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: Any) -> None:
        if self._width:
            self._show("")

    def _show(self, text: str) -> None:
        print(f"\r{text:<{self._width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self._width = len(text)
