"""Many checks at once against drivers that misbehave at random: each blames the right ones, and leaves nothing."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

STAGES = ["load", "platforms", "devices", "device_info", "context", "queue", "build", "run", "read"]


def random_habit(dice):
    """A driver's settings, and the code that it has earned."""
    stage = dice.choice(STAGES)
    habits = [
        ({}, None),
        ({dice.choice(["chatters", "daemonises"]): stage}, None),
        ({"floods": stage, "flood_megabytes": 2}, None),
        ({dice.choice(["crashes", "aborts", "throws", "exits"]): stage}, "driver-crashes"),
        ({"crashes": stage, "daemonises": "load"}, "driver-crashes"),
        ({"lies": dice.choice(["results", "skips_kernels", "fp64"])}, "wrong-results"),
        ({"fails": "devices:-6"}, "driver-errors"),
        ({"fails": "context:-6"}, "context-fails"),
        ({"fails": "build:-11"}, "build-fails"),
        ({"hangs": stage, "ignores_sigterm": True}, "driver-hangs"),
    ]
    return dice.choices(habits, [8, 6, 2, 8, 2, 3, 2, 2, 2, 1])[0]


def blame_in_round(machine, number):
    """What one check blamed, and what it should have."""
    dice = random.Random(number)
    folder = f"/srv/round{number}"
    earned = set()
    for index in range(3):
        settings, code = random_habit(dice) if index else ({}, None)
        path = machine.fake_driver(
            None, f"{folder}/lib{index}.so", platform=f"P{index}", name=f"GPU {index}", **settings
        )
        machine.register(f"driver{index}", path, f"{folder}/vendors")
        if code:
            earned.add((path, code))
    report = machine.run(f"TMPDIR=/tmp/scratch OCL_ICD_VENDORS={folder}/vendors/ cldoctor --json --timeout 5").report()
    return {(found["library"], found["code"]) for found in report["findings"] if found["severity"] != "note"}, earned


@pytest.mark.parametrize("rounds", [16, pytest.param(1000, marks=pytest.mark.slow)])
def test_no_hang_stray_leak_or_wrong_blame(machine, rounds):
    machine.mkdir("/tmp/scratch").chmod(0o1777)
    machine.mkdir("/srv")
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda number: blame_in_round(machine, number), range(rounds)))
    assert {number: pair for number, pair in enumerate(outcomes) if pair[0] != pair[1]} == {}
    assert not machine.strays()
    assert os.listdir(machine.at("/tmp/scratch")) == []
