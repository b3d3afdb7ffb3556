"""The CuPy adapter. Its runtime cannot start on the test driver, so there the arrays are real, over the driver's
memory, and the pool and the current stream are stand-ins."""

import contextlib
import sys
import types

import numpy as np
import pytest
import scipy.sparse

from adapt import DeviceError, KernelError, adapt
from adapt._memory import cupy_arrays, driver
from tests.common import Pair, S, arange, copy_a_to_b, double, fetch, side_stream, view

cupy = pytest.importorskip("cupy")


@pytest.fixture
def use_stream(gpu, request, monkeypatch):
    """Makes a new non-blocking stream CuPy's current one, and returns its handle."""
    if request.node.get_closest_marker("gpu"):
        with contextlib.ExitStack() as stack:
            yield lambda: stack.enter_context(cupy.cuda.Stream(non_blocking=True)).ptr
        return
    current = types.SimpleNamespace(ptr=0)

    def use():
        current.ptr = int(side_stream())
        return current.ptr

    monkeypatch.setattr(cupy_arrays, "installed", lambda: True)
    monkeypatch.setattr(cupy.cuda, "get_current_stream", lambda device: current)
    monkeypatch.setattr(cupy.cuda, "Device", driver.on)
    monkeypatch.setattr(cupy.cuda, "alloc", lambda nbytes: driver.Allocation(nbytes, driver.current_gpu()))
    yield use


def test_cuda_gives_cupy_arrays_that_keep_their_views(use_stream):
    a = arange()
    pair = adapt(Pair(a, a[::-2]), to="cuda")
    assert type(pair.a) is cupy.ndarray and pair.b.strides == (-8,) and adapt(pair, to=cupy.ndarray) is pair
    double.over(3)(S(pair.a[4:][2:5]))
    assert fetch(pair.b)[-5:].tolist() == [9, 14, 5, 3, 1]
    assert fetch(pair.a.reshape(4, 8).T)[0].tolist() == [0, 16, 16, 24]
    assert adapt(np.zeros((0, 3)), to="cuda").shape == (0, 3)


def test_read_only_survives_slicing(use_stream):
    x = adapt(np.broadcast_to(arange(), (2, 32)), to="cuda")
    with pytest.raises(KernelError, match="read-only"):
        double.over(8)(S(x[0, 8:]))


def test_work_goes_on_the_current_stream_at_each_launch(use_stream, request):
    use_stream()
    s = adapt(S(arange()), to="cuda")
    handles = []
    for expected in (2, 4):
        assert fetch(s).x[1] == expected / 2
        handles.append(use_stream())
        double.over(32)(s)
        assert fetch(s).x[1] == expected
    if request.node.get_closest_marker("driver"):
        assert [launch.stream for launch in request.getfixturevalue("driver").launches] == handles


def test_cupy_and_numba_rewrap_each_other_in_order(use_stream):
    from numba.cuda.cudadrv.devicearray import DeviceNDArray

    use_stream()
    x = adapt(arange(), to="cuda")
    double.over(32)(S(x))
    as_numba = adapt(x[1:], to=DeviceNDArray, copy=False)
    assert as_numba.copy_to_host()[0] == 2 and view(as_numba).ptr == x.data.ptr + 4
    out = adapt(np.zeros(31), to=DeviceNDArray)
    double.over(32)(S(x))
    copy_a_to_b.over(31)(Pair(x[1:], out))
    assert out.copy_to_host()[0] == 4
    assert adapt(out, to="cuda", copy=False).data.ptr == view(out).ptr


def test_an_upload_on_a_named_stream_is_ready_on_the_current_one(use_stream):
    use_stream()
    s = adapt(S(arange()), to="cuda", stream=side_stream())
    double.over(32)(s)
    assert fetch(s).x[1] == 2


def test_an_exhausted_pool(use_stream, monkeypatch):
    def exhausted(nbytes):
        raise cupy.cuda.memory.OutOfMemoryError(nbytes, 0)

    monkeypatch.setattr(cupy.cuda, "alloc", exhausted)
    with pytest.raises(DeviceError, match=r"S\.x: expected 128 bytes .*Out of memory"):
        adapt(S(arange()), to="cuda")


@pytest.mark.parametrize("name", ["csr_matrix", "csc_array", "coo_array"])
def test_sparse_matrices_become_cupyx(name, use_stream, monkeypatch, request):
    import cupyx.scipy.sparse

    if request.node.get_closest_marker("driver"):
        descriptor = types.SimpleNamespace(MatDescriptor=types.SimpleNamespace(create=object))
        monkeypatch.setitem(sys.modules, "cupyx.cusparse", descriptor)
    original = getattr(scipy.sparse, name)(np.triu(np.ones((3, 4))))
    moved = adapt(original, to="cuda")
    assert type(moved) is getattr(cupyx.scipy.sparse, name) and moved.shape == (3, 4)
    double.over(9)(S(moved.data))
    back = fetch(moved)
    assert type(back) is type(original) and (back.toarray() == 2 * original.toarray()).all()


@pytest.mark.gpu
def test_cupys_own_work_is_ordered_with_kernels():
    with cupy.cuda.Stream(non_blocking=True):
        s = adapt(S(np.zeros(1 << 24, np.float32)), to=cupy.cuda.Device(0))
        for _ in range(10):
            s.x.__iadd__(1)
            double.over(1 << 24)(s)
        assert (fetch(s).x == 2046).all()


@pytest.mark.gpu
def test_torch_on_a_gpu():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA build of torch")
    a = arange()
    with torch.cuda.stream(torch.cuda.Stream()):
        pair = adapt(Pair(a[:20], a[10:]), to=torch.device("cuda"))
        double.over(20)(S(pair.a.add_(1)))
        assert pair.b[0].item() == 22 and adapt(pair, to="cuda").b.data.ptr == pair.b.data_ptr()
