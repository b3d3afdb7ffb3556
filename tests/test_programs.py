"""Whole programs, each in an interpreter of its own."""

import pytest

import adapt
from tests.common import python


@pytest.fixture
def run(device, request):
    on_driver = bool(request.node.get_closest_marker("driver"))
    return lambda *args: python(*args, driver=on_driver).stdout


def test_the_demo(run, device):
    lines = run("-m", "examples.solar_system").splitlines()
    assert f"on {device}" in lines[0]
    assert [line.split()[1] for line in lines[2:]] == ["-0.169075164", "-0.169087605"]


def test_the_report_runs_a_kernel_on_each_device(run, device):
    lines = [line for line in run("-m", "adapt").splitlines() if line.startswith(device)]
    assert lines and all(line.endswith((": ok", ": not installed")) for line in lines)
    assert lines[0].endswith("with numba-cuda: ok")


def test_importing_loads_nothing_heavy():
    loaded = python("-c", "import sys, adapt; print(*sys.modules)").stdout.split()
    heavy = {"numba", "llvmlite", "cuda", "cupy", "torch", "scipy", "pydantic", "mypy"}
    assert "numpy" in loaded and not heavy.intersection(loaded)


def test_the_public_names_are_the_only_ones():
    assert sorted(adapt.__all__) == sorted(name for name in dir(adapt) if name[0] != "_" and name != "mypy")


def test_every_benchmark_runs_and_gets_right_results(monkeypatch):
    monkeypatch.setenv("BENCH_QUICK", "1")
    monkeypatch.delenv("ADAPT_DEVICE")
    assert python("-m", "benches").stdout.count("\n### ") == 5
