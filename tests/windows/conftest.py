import fcntl
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import wine  # noqa: E402


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: heavy to run or to install; only `scripts/test --all` runs it")


@pytest.fixture(scope="session")
def wine_server() -> Iterator[None]:
    assert (wine.BUILD / "bin/cldoctor.exe").exists(), "scripts/test builds cldoctor.exe"
    with open(wine.BUILD / "wine.lock", "w") as lock:  # the files of tests share one prefix
        fcntl.flock(lock, fcntl.LOCK_EX)
        wine.start_server()
        yield
        wine.stop_server()


@pytest.fixture
def windows(wine_server: None) -> wine.Windows:
    return wine.Windows()
