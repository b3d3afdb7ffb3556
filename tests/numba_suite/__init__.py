"""Runs the tests that numba-cuda ships, unmodified, under `python -m adapt run`. As a pytest plugin, it has the one
fixture that they take from a conftest.py which is not installed with them.
"""

import pytest


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    request.cls._dump_failed_filechecks = False
