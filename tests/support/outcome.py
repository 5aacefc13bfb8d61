"""What a command did."""

import json
from dataclasses import dataclass
from typing import Any


class Report(dict[str, Any]):
    """The object that `--json` prints."""

    def codes(self, *severities: str) -> list[str]:
        """The codes of the findings, in order; by default of the errors and warnings."""
        wanted = severities or ("error", "warning")
        return [finding["code"] for finding in self["findings"] if finding["severity"] in wanted]

    def finding(self, code: str) -> dict[str, Any]:
        found: list[dict[str, Any]] = [finding for finding in self["findings"] if finding["code"] == code]
        assert found, f"no {code} among {json.dumps(self['findings'], indent=1)}"
        return found[0]

    def said(self, code: str) -> str:
        """All the words of a finding: summary, evidence and remedy."""
        finding = self.finding(code)
        remedy = finding["remedy"] or {"summary": "", "commands": []}
        return "\n".join([finding["summary"], *finding["evidence"], remedy["summary"], *remedy["commands"]])

    def device(self, part_of_name: str) -> dict[str, Any]:
        found: list[dict[str, Any]] = [device for device in self["devices"] if part_of_name in device["name"]]
        assert found, f"no {part_of_name} among {[device['name'] for device in self['devices']]}"
        return found[0]


@dataclass
class Outcome:
    status: int  # negative where a signal ended it
    out: str
    err: str

    def report(self) -> Report:
        assert self.out.startswith("{"), self
        return Report(json.loads(self.out))

    def computed_on(self, part_of_name: str) -> bool:
        """A client ended well, having used this device."""
        lines = self.out.splitlines()
        return self.status == 0 and any(line.startswith("computed on") and part_of_name in line for line in lines)
