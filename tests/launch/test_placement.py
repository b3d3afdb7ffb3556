"""Where a kernel runs."""

import numpy as np
import pytest

from adapt import DeviceError, LaunchError, TransferWarning, adapt, default_device, kernel
from adapt._cuda import devices
from tests.common import Pair, S, arange, copy_a_to_b, double, fetch, paths, python


def test_host_arrays_are_copied_in_and_back_with_one_warning(gpu):
    pair = Pair(arange(), np.zeros(32))
    with pytest.warns(TransferWarning, match=r"Pair\.a, Pair\.b") as warned:
        copy_a_to_b.over(32)(pair)
    assert len(warned) == 1 and warned[0].filename == __file__
    np.testing.assert_array_equal(pair.b, arange())


def test_a_gpu_array_decides_over_the_default(gpu, monkeypatch):
    pair = Pair(adapt(arange(), to=gpu), np.zeros(32))
    monkeypatch.setenv("ADAPT_DEVICE", "cpu")
    with pytest.warns(TransferWarning, match=r"copies Pair\.b to"):
        copy_a_to_b.over(32)(pair)
    np.testing.assert_array_equal(pair.b, arange())


def test_a_kernel_pinned_to_the_cpu(gpu):
    pinned, s = kernel(on="cpu")(double.__wrapped__), S(arange())
    pinned.over(32)(s)
    assert s.x[1] == 2
    with pytest.raises(LaunchError) as raised:
        pinned.over(32)(adapt(s, to=gpu))
    assert paths(raised) == ["S.x"]


@pytest.mark.driver
def test_the_gpu_that_holds_the_arrays(driver, monkeypatch):
    s = adapt(S(arange()), to="cuda:1")
    double.over(32)(s)
    assert fetch(s).x[1] == 2 and default_device() == "cuda:0"
    with pytest.raises(LaunchError, match="cuda:1") as raised:
        copy_a_to_b.over(32)(Pair(s.x, adapt(arange(), to="cuda:0")))
    assert paths(raised) == ["Pair.a", "Pair.b"]
    for default, k in [("cuda:1", double), ("cpu", kernel(on="cuda")(double.__wrapped__))]:
        monkeypatch.setenv("ADAPT_DEVICE", default)
        with pytest.warns(TransferWarning):
            k.over(32)(S(arange()))
    assert [launch.device for launch in driver.launches] == [1, 1, 0]


def test_without_a_gpu(monkeypatch):
    monkeypatch.setattr(devices, "gpu_count", lambda: 0)
    monkeypatch.delenv("ADAPT_DEVICE")
    assert default_device() == "cpu"
    for use in (lambda s: adapt(s, to="cuda"), kernel(on="cuda")(double.__wrapped__)[1, 1]):
        with pytest.raises(DeviceError, match="none on this machine"):
            use(S(arange()))
    monkeypatch.setenv("ADAPT_DEVICE", "tpu")
    with pytest.raises(DeviceError, match="ADAPT_DEVICE"):
        double[1, 1](S(arange()))


@pytest.mark.driver
def test_a_broken_driver_is_never_a_quiet_fall_back(monkeypatch):
    monkeypatch.delenv("ADAPT_DEVICE")
    program = "import adapt, tests.driver as d; d.install(execute=False).fail('cuInit', 803); adapt.default_device()"
    assert "DeviceError: driver: expected a CUDA driver that starts" in python("-c", program, check=False).stderr


@pytest.mark.driver
def test_a_failed_launch_is_a_device_error(driver):
    s = adapt(S(arange()), to="cuda")
    double.over(32)(s)
    driver.fail("cuLaunchKernel", 719)
    with pytest.raises(DeviceError, match="LAUNCH_FAILED"):
        double.over(32)(s)
    assert fetch(s).x[1] == 2
