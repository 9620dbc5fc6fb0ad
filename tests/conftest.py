import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

import logit_nb as ln

matplotlib.use("agg")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LOGIT_NB_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped here: {report.longrepr}"
    return report


def folder_from(variable, holds):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to the folder that holds {holds}")
    return Path(os.environ[variable]).resolve()


@pytest.fixture(scope="session")
def book():
    return folder_from("LOGIT_NB_DATA", "the book's files")


@pytest.fixture(scope="session")
def shared():
    return folder_from("LOGIT_NB_TEST_DATA", "real/ and expected/")


@pytest.fixture
def points():
    X, y = ln.make_points()
    return ln.with_intercept(X), y
