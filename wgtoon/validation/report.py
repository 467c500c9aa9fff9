"""What a validation found."""

from dataclasses import asdict, dataclass
from typing import Literal, TypeAlias

Status: TypeAlias = Literal["passed", "failed", "not run"]


@dataclass(frozen=True)
class Check:
    name: str
    """What was checked, such as "translate to MSL" or "match the reference"."""
    where: str
    """The tool or the adapter."""
    status: Status
    subject: str = ""
    """The shader, picture or model. Empty if it holds for all of them."""
    detail: str = ""
    """For a check that did not pass, the reason."""
    within_1: float | None = None
    """The share of pixels within 1/255."""
    within_2: float | None = None


@dataclass(frozen=True)
class Report:
    checks: tuple[Check, ...]

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    @property
    def passed(self) -> bool:
        """Nothing failed, and something ran."""
        return not self.failures and any(check.status == "passed" for check in self.checks)

    def to_plain(self) -> dict[str, object]:
        return {"passed": self.passed, "checks": [asdict(check) for check in self.checks]}

    def summary(self) -> list[tuple[str, str, Status, str]]:
        """A row for each check and place: name, where, status and a note."""
        groups: dict[tuple[str, str, Status], list[Check]] = {}
        for check in self.checks:
            groups.setdefault((check.name, check.where, check.status), []).append(check)
        return [(*key, _note(checks)) for key, checks in groups.items()]

    def reasons(self) -> str:
        """Each failure once, although one mistake in a model breaks many shaders."""
        first = {check.detail: check for check in reversed(self.failures)}
        return "\n\n".join(
            f"{check.name}, {check.where}, {check.subject or 'all'}: {check.detail}"
            for check in self.failures
            if first[check.detail] is check
        )


def _note(checks: list[Check]) -> str:
    if checks[0].status == "not run":
        return checks[0].detail
    shares = [check.within_2 for check in checks if check.within_2 is not None]
    worst = f"; at worst {min(shares):.2%} within 2/255" if shares else ""
    return f"{len(checks)}{worst}"
