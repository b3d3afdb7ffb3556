"""`python -m tests.numba_suite [module ...]`: counts how many pass on the CPU. Each module has a process of its own."""

import collections
import concurrent.futures
import os
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

from tests.common import ROOT

TESTS = Path(metadata.distribution("numba-cuda").locate_file("numba_cuda/numba/cuda/tests"))
# The others test the driver, the simulator and allocation inside a kernel.
FOLDERS = "cudapy", "doc_examples"
RESULTS = ROOT / "build/numba-suite"
SECONDS = 900


def run(module):
    """The number of its tests that passed, failed and were skipped. One that stops the process counts once."""
    report = RESULTS / f"{module}.xml"
    report.parent.mkdir(parents=True, exist_ok=True)
    report.unlink(missing_ok=True)
    command = [sys.executable, "-m", "adapt", "run", "-m", "pytest", "-q", "-p", "tests.numba_suite"]
    command += [f"--junitxml={report}", "--import-mode=importlib", "--pyargs", f"numba.cuda.tests.{module}"]
    environment = os.environ | {"ADAPT_DEVICE": "cpu", "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as folder:
        try:
            subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=SECONDS)
            cases = list(ElementTree.parse(report).iter("testcase"))
        except (subprocess.TimeoutExpired, FileNotFoundError):
            return collections.Counter(stopped=1)
    tags = [{child.tag for child in case} for case in cases]
    return collections.Counter(
        "failed" if t & {"failure", "error"} else "skipped" if "skipped" in t else "passed" for t in tags
    )


def main():
    every = [f"{folder}.{file.stem}" for folder in FOLDERS for file in sorted((TESTS / folder).glob("test_*.py"))]
    modules, total = sys.argv[1:] or every, collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for module, counts in zip(modules, pool.map(run, modules), strict=True):
            print(f"{module}: {dict(sorted(counts.items()))}", flush=True)
            total += counts
    print(f"in all: {dict(sorted(total.items()))}. Each failure's message is in {RESULTS.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
