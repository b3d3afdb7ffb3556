"""Programs for mypy. `# reveals:` and `# error:` give what it must say of that line, and it must say nothing else."""

MODELS = """\
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from adapt import A, Array, array, f32, host, i32, static, struct
from .compat import Gpu

@struct
class Particles(Generic[A]):
    pos: A = array(np.float32, "n 3")
    dt: f32 = 0.01

@struct(kw_only=True)
class Sim(Generic[A]):
    groups: tuple[Particles[A], ...]
    tile: i32 = static(default=4)

@dataclass
class Old:
    x: NDArray[np.float32]

@dataclass
class OnGpu:
    x: Gpu

@dataclass
class Fine(Generic[A]):
    x: A
    log: NDArray[np.float32] = host()
"""

COMPAT = """\
from cupy import ndarray as Gpu  # type: ignore
__all__ = ["Gpu"]
"""

PROGRAM = """\
from typing import Annotated, Generic, Literal, NamedTuple, TypedDict

import numpy as np
from numba import cuda
from numpy.typing import NDArray

from adapt import A, Array, DeviceArray, Table, adapt, f32, grid1, grid2, grid3, kernel, load, stack, struct, swap
from adapt import array, host, real, static, zeros, zeros_like
from .compat import Gpu
from .models import Fine, Old, OnGpu, Particles, Sim

x: NDArray[np.float32] = np.zeros((4, 3), np.float32)
p = Particles(x, dt=np.float32(1))
on_gpu = adapt(p, to="cuda")
reveal_type(on_gpu)  # reveals: Particles[DeviceArray]
reveal_type(adapt(on_gpu, to="cpu").pos.mean)  # reveals: ~Overload(def
reveal_type(adapt(on_gpu, to=np.ndarray))  # reveals: ~Particles[ndarray[
reveal_type(adapt(p, to="cpu").pos.dtype)  # reveals: ~dtype[floating[_32Bit]]
reveal_type(adapt(p, to="auto"))  # reveals: Particles[Array]
reveal_type(adapt(x, to="cuda:1"))  # reveals: DeviceArray
reveal_type(adapt(Sim(groups=(p,)), to="cuda").groups[0].pos)  # reveals: DeviceArray
reveal_type(adapt({"k": [(p, 1)]}, to="cuda"))  # reveals: dict[str, list[tuple[Particles[DeviceArray], int]]]
reveal_type(adapt(p, to=object()))  # reveals: Any
reveal_type(swap(on_gpu, "pos", "pos"))  # reveals: Particles[DeviceArray]
reveal_type(load(Particles[Array], {}))  # reveals: Particles[Array]

class Named(NamedTuple, Generic[A]):
    x: A

class Record(TypedDict):
    x: NDArray[np.float32]

def containers(named: Named[NDArray[np.float32]], record: Record, maybe: Particles[Gpu] | None) -> None:
    reveal_type(adapt(named, to="cuda").x)  # reveals: DeviceArray
    reveal_type(adapt(record, to="cuda")["x"])  # reveals: DeviceArray
    reveal_type(adapt(maybe, to="cuda"))  # reveals: Particles[DeviceArray] | None

@struct
class Ball:
    radius: f32

@struct
class Orbit:
    ball: Ball

@struct
class World(Generic[A]):
    balls: Table[Ball]
    clouds: Table[Particles[A]]

world = adapt(World(stack([Ball(1)]), stack([p], ragged=True)), to="cuda")
reveal_type(world.balls[0])  # reveals: Ball
reveal_type(world.clouds[1:][0].pos)  # reveals: DeviceArray
reveal_type([ball for ball in world.balls])  # reveals: list[Ball]
reveal_type(adapt(stack([x]), to="cuda"))  # reveals: Table[DeviceArray]
reveal_type(Table(Ball, {"radius": x}))  # reveals: Table[Ball]
reveal_type(stack([Orbit(Ball(1))]).ball[0])  # reveals: Ball
world.balls[0] = p  # error: assignment
world.balls[0].radius = 2  # error: misc
world.balls.radius[0] = 2
world.balls.radios[0] = 2  # error: attr-defined

@kernel
def grow(w: World[Array]) -> None:
    w.balls[grid1()] = Ball(w.clouds[0].pos[0, 0])

grow.over(1)(world)

reveal_type(zeros(Particles, {"n": 4}, to="cuda", dt=0.1))  # reveals: Particles[DeviceArray]
reveal_type(zeros(np.float32, (4, 3)))  # reveals: Array
reveal_type(zeros(Table[Ball], 4, to="cpu")[0])  # reveals: Ball
reveal_type(zeros_like(on_gpu))  # reveals: Particles[DeviceArray]
reveal_type(adapt(p, to=on_gpu.pos, real=np.float32))  # reveals: Particles[DeviceArray]

@struct
class Declared(Generic[A]):
    x: Annotated[A, array(real, "n")]
    h: real = 1.0
    mode: Literal["sum", "mean"] = static(default="Sum")  # error: arg-type

Declared(x, mode="Mean")  # error: arg-type

@kernel  # error: unenforced-declaration
def on_host(n: Annotated[int, host()]) -> None: ...

Particles()  # error: call-arg
Particles([1.0])  # error: type-var
p.dt = 1.0  # error: misc

@kernel
def drift(p: Particles[Array], by: f32 = 1.0) -> None:
    i = grid1()
    j, k = grid2()
    reveal_type(grid3())  # reveals: tuple[int, int, int]
    if i < p.pos.shape[0]:
        p.pos[i, 0] += p.dt * by * p.pos[j, k]

@kernel(fastmath=True)
def idle(sim: Sim[Array]) -> None:
    for _ in range(sim.tile):
        pass

drift[1, 32](p)
drift.over(4)(on_gpu, by=2)
drift[1, 32](x)  # error: arg-type
drift.over(4)()  # error: call-arg
drift.over(4)(p, "fast")  # error: arg-type
idle.over(4)(p)  # error: arg-type

adapt(Fine(x, x), to="cuda")
adapt([Old(x)], to="cuda")  # error: non-parametric-field
adapt(OnGpu(x), to="cpu")  # error: non-parametric-field

@kernel  # error: non-parametric-field
def old(s: Old) -> None: ...

@kernel(debug=True)  # error: non-parametric-field
def older(s: tuple[Old, ...]) -> None: ...

@struct
class Outer:
    inner: Old  # error: non-parametric-field
    direct: Gpu  # error: non-parametric-field
"""

PEP_695_PROGRAM = """\
import numpy as np
from adapt import Array, adapt, kernel, struct

@struct
class Cloud[X: Array]:
    pos: X

@kernel
def touch(c: Cloud[Array]) -> None:
    c.pos[0] += 1

cloud = adapt(Cloud(np.zeros(3)), to="cuda")
reveal_type(cloud)  # reveals: Cloud[DeviceArray]
touch.over(3)(cloud)
"""
