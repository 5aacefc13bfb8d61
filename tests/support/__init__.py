"""The rig of the end-to-end tests. README.md beside this file shows how to use it."""

from support.drivers import LIB, VENDORS
from support.machine import HOME, Machine
from support.outcome import Outcome, Report

__all__ = ["HOME", "LIB", "VENDORS", "Machine", "Outcome", "Report"]
