"""What goes wrong, and where."""

import json
from dataclasses import dataclass
from typing import Literal

from ._json import build


@dataclass(frozen=True)
class Diagnostic:
    """One mistake or warning."""

    severity: Literal["error", "warning"]
    message: str
    file: str | None
    line: int | None
    notes: list[str]
    help: str | None


class Error(Exception):
    """A fault in a script, a level or an option, or a limit that left no result. Its text is the whole message.

    `kind` is `script`, `input`, `rule`, `usage`, `io`, `stopped` or `internal`. `diagnostics` has each mistake of a
    script, and `file` and `line` are those of the first.
    """

    def __init__(self, text: str, kind: str = "input", diagnostics: str = "[]") -> None:
        super().__init__(text, kind, diagnostics)
        self.kind = kind
        self.diagnostics = [build(Diagnostic, each) for each in json.loads(diagnostics)]
        self.file = self.diagnostics[0].file if self.diagnostics else None
        self.line = self.diagnostics[0].line if self.diagnostics else None

    def __str__(self) -> str:
        return str(self.args[0]).removeprefix("error: ")
