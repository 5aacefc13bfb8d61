import json

import pytest
from support import folders

CODES = {
    "story-1": ["icd-not-visible"],
    "story-2": ["driver-crashes", "driver-not-installed"],
    "story-3": ["icd-not-registered"],
    "story-4-failing": ["cpu-unsupported"],
    "story-4-sibling": [],
    "story-5": ["dependency-missing"],
}


@pytest.mark.parametrize("name", CODES)
@pytest.mark.parametrize("command", ["check", "report"])
def test_a_story_replays(machine, name, command):
    machine.share(folders.SOURCE / "examples", "/opt/examples")
    codes = machine.run(f"cldoctor {command} --json --from /opt/examples/{name}.json").report().codes()
    assert sorted(set(codes) - {"need-unmet"}) == CODES[name]


def test_the_fleet_is_grouped(machine):
    machine.share(folders.SOURCE / "examples", "/opt/examples")
    printed = machine.run("cldoctor fleet --from /opt/examples/fleet").out
    assert "2 with kernel-driver-mismatch: gpu[07-08]" in printed
    assert printed in (folders.SOURCE / "docs/clusters.md").read_text()


@pytest.mark.parametrize("node", ["gpu04", "gpu07"])
def test_a_node_has_the_words_of_today(machine, node):
    """`fleet` prints the findings as they were saved."""
    machine.share(folders.SOURCE / "examples", "/opt/examples")
    saved = json.loads((folders.SOURCE / f"examples/fleet/{node}.json").read_text())
    replayed = machine.run(f"cldoctor --json --from /opt/examples/fleet/{node}.json").report()
    assert replayed["findings"] == saved["findings"], "examples/make.py makes them again"
