"""The limits of the check. CI runs the steps themselves, in `make gpu-rehearsal`."""

import sys

import pytest

from tests.common import python
from tests.gpu_check import steps


def test_the_steps_end_within_eight_minutes_however_they_go():
    assert sum(step.seconds + steps.GRACE for step in steps.plan(rehearsal=False)) < 8 * 60 - 15


@pytest.mark.parametrize(
    ("program", "seconds", "outcome"),
    [
        ("print('begun')", 60, "passed"),
        ("print('begun'); exit(3)", 60, "FAILED"),
        ("import signal, time; signal.signal(2, signal.SIG_IGN); print('begun'); time.sleep(600)", 2, "OUT OF TIME"),
    ],
)
def test_a_step_keeps_its_output_whatever_happens(program, seconds, outcome, monkeypatch):
    monkeypatch.setattr(steps, "GRACE", 0.1)
    result = steps.run(steps.Step("Step", [sys.executable, "-u", "-c", program], 0), seconds)
    assert (result.outcome, result.output, result.failed) == (outcome, "begun", outcome != "passed")


@pytest.mark.needs("cupy")
def test_the_sanitizer_runs_where_it_is_present_and_is_listed_where_not(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert steps.run(steps.plan(rehearsal=False)[-1], 60).outcome == "skipped: needs compute-sanitizer"
    (tmp_path / "compute-sanitizer").write_text('#!/bin/sh\nshift 4\nexec "$@" --collect-only\n')
    (tmp_path / "compute-sanitizer").chmod(0o755)
    result = steps.run(steps.plan(rehearsal=False)[-1], 600)
    assert result.outcome == "passed" and "test_workloads.py::" in result.output


def test_with_no_gpu_it_says_so_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    done = python("-m", "tests.gpu_check", "--report", tmp_path / "report.md", check=False)
    assert done.returncode == 1 and "make gpu-rehearsal" in done.stderr and not list(tmp_path.iterdir())
