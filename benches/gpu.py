"""Launches, kernel time, uploads and downloads on a real GPU."""

import importlib.util
from typing import Any

import numpy as np
from numba import cuda

import tests.driver
from adapt import adapt, kernel, synchronize
from adapt._arrays.libraries import cupy_arrays
from adapt._cuda import devices, driver
from benches import launch, wide
from benches.timing import QUICK, Work, faster, heading, medians, within
from benches.wide import ALPHA, SIZE


def raw_kernel(cupy: Any, s: Any) -> Work:
    names = wide.names(16)
    pointers = ", ".join(f"float* {name}" for name in names)
    source = f"""extern "C" __global__ void combine({pointers}, float alpha, int n) {{
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) a0[i] = alpha * ({" + ".join(f"{name}[i]" for name in names[1:])});
    }}"""
    k, args = cupy.RawKernel(source, "combine"), (*wide.arrays(s), np.float32(ALPHA), np.int32(SIZE))
    return lambda: k((1,), (SIZE,), args)


def launches(cupy: Any) -> None:
    s = adapt(wide.instance(16), to="cuda")
    structs = {"CuPy's arrays": s, "Numba's": adapt(s, to=cuda.devicearray.DeviceNDArray)}
    if importlib.util.find_spec("torch") and (torch := importlib.import_module("torch")).cuda.is_available():
        structs["torch's"] = adapt(s, to=torch.Tensor)
    clear = kernel(wide.body(1)).over(SIZE)

    def check(run: Work) -> None:
        """All the structs share their memory."""
        clear(s)
        synchronize()
        run()
        synchronize()
        assert set(adapt(s.a0, to="cpu").tolist()) == {wide.expected(16)}

    # Few enough calls that the driver's queue does not fill, which would time the GPU instead.
    timing: dict[str, Any] = {"rounds": 21, "calls": 1 if QUICK else 200, "settle": synchronize}
    launch.kinds_of_argument(16, structs, check, **timing)
    launch.overheads(s, check, **timing)
    work = {"ours": launch.ours(16, s), "cupy": raw_kernel(cupy, s)}
    if not tests.driver.is_installed():  # it cannot run CUDA C++
        check(work["cupy"])
    t = medians(work, **timing)
    heading(f"On {driver.name(0)}")
    faster("Launch of a frozen struct of 16 arrays and a scalar", t["ours"], "CuPy's `RawKernel`", t["cupy"])


def kernel_time() -> None:
    size = 2**16 if QUICK else 2**26
    s, blocks = adapt(wide.instance(8, size), to="cuda"), size // SIZE
    # Both are launched by adapt and bound, so that only the kernels differ.
    flat = kernel(wide.body(8, loose=True))[blocks, SIZE].bind(*wide.arrays(s), np.float32(ALPHA))
    work = {"struct": kernel(wide.body(8))[blocks, SIZE].bind(s), "flat": flat}
    for run in work.values():
        run()
        assert (adapt(s.a0, to="cpu") == wide.expected(8)).all()
        kernel(wide.body(1)).over(size)(s)  # zeroes a0
    t = medians({name: _waited(run, 20) for name, run in work.items()})
    within("Kernel time, 8 arrays of 256 MB", t["struct"] / 20, "the hand-flattened kernel", t["flat"] / 20)


def uploads(cupy: Any) -> None:
    for name, s in [
        ("Upload of 64 arrays of 4 KB", wide.instance(64, 1024)),
        ("Upload of one array of 1 GB", wide.instance(1, 2**16 if QUICK else 2**28)),
    ]:
        assert all((x == 1).all() for x in wide.arrays(adapt(adapt(s, to="cuda"), to="cpu")))
        work: dict[str, Work] = {
            "ours": _waited(lambda s=s: adapt(s, to="cuda")),
            "cupy": _waited(lambda s=s: [cupy.asarray(x) for x in wide.arrays(s)]),
        }
        t = medians(work)
        faster(name, t["ours"], "`cupy.asarray` on each", t["cupy"])


def strided_downloads(cupy: Any) -> None:
    side = 16 if QUICK else 512
    whole = np.arange(side**3, dtype=np.int32).reshape((side,) * 3)
    uploaded = adapt(whole, to="cuda")
    for name, cut in [
        ("every second element of 512³, on each axis", lambda a: a[::2, ::2, ::2]),
        ("one column in four, of 512³ elements", lambda a: a.reshape(-1, 4)[:, 0]),
    ]:
        x = cut(uploaded)
        assert (adapt(x, to="cpu") == cut(whole)).all()
        t = medians({"ours": lambda x=x: adapt(x, to="cpu"), "cupy": lambda x=x: cupy.asnumpy(x)}, rounds=5)
        faster(f"Download of {name}", t["ours"], "`cupy.asnumpy`", t["cupy"])


def two_streams() -> None:
    def spin(out: Any, steps: int) -> None:
        for _ in range(steps):
            out[0] = out[0] * 0.5 + 1

    steps, streams = 100 if QUICK else 10**6, [cuda.stream(), cuda.stream()]
    work = {}
    for name, k in {"ours": kernel(spin), "numba": cuda.jit(spin)}.items():
        outs = [adapt(np.zeros(1), to="cuda" if name == "ours" else cuda.devicearray.DeviceNDArray) for _ in streams]
        work[name] = _waited(lambda k=k, outs=outs: [k[1, 1, streams[i]](outs[i], steps) for i in range(2)])
        work[name]()
        assert [out[0] for out in adapt(outs, to="cpu")] == [2, 2]
    t = medians(work, rounds=11)
    within("Two long kernels on two streams", t["ours"], "numba-cuda", t["numba"])


def _waited(work: Work, times: int = 1) -> Work:
    def run() -> None:
        for _ in range(times):
            work()
        synchronize()

    return run


def main() -> None:
    if not (devices.gpu_count() and cupy_arrays.installed()):
        print("\n### On a real GPU\n\nNot measured: this needs a GPU and CuPy.")
        return
    import cupy

    launches(cupy)
    kernel_time()
    uploads(cupy)
    strided_downloads(cupy)
    two_streams()


if __name__ == "__main__":
    main()
