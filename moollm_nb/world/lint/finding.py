"""What a check reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """One fault. A directory's path ends in a slash, and its line is 1."""

    type: str
    severity: Literal["ERROR", "WARNING"]
    path: str
    line: int
    message: str
    suggestion: str

    @property
    def place(self) -> str:
        return self.path if self.path.endswith("/") else f"{self.path}:{self.line}"


def summary_of(findings: Sequence[Finding]) -> str:
    errors = sum(each.severity == "ERROR" for each in findings)
    warnings = len(findings) - errors
    if not findings:
        return "No faults found."
    return f"{errors} error{'s' * (errors != 1)} and {warnings} warning{'s' * (warnings != 1)}."
