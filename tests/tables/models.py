"""The structs that the tests of Tables share."""

import dataclasses
import enum
import math
from typing import Generic, NamedTuple

import numpy as np

from adapt import A, Table, adapt, array, f32, host, i32, static, struct


@struct
class Vec3:
    x: f32
    y: f32
    z: f32

    def __add__(self, other):
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def dot(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    @property
    def norm(self):
        return math.sqrt(self.dot(self))


@struct
class Sphere:
    centre: Vec3
    radius: f32
    material: i32 = 0

    @property
    def diameter(self):
        return 2 * self.radius


@struct
class Material(Generic[A]):
    albedo: f32
    sigma: A = array(np.float32, "n")


@struct
class Scene(Generic[A]):
    spheres: Table[Sphere]
    materials: Table[Material[A]]


class Phase(enum.Enum):
    SOLID = "solid"
    LIQUID = "liquid"
    GAS = "gas"


class Level(enum.IntEnum):
    LOW = -5
    HIGH = 70


class Rate(enum.Enum):
    SLOW = 0.5
    FAST = 2.0


class Marks(enum.Flag):
    SEEN = 1
    KEPT = 4


class Span(NamedTuple):
    low: float
    high: float


@struct
class Cell:
    phase: Phase = Phase.SOLID
    level: Level = Level.LOW
    rate: Rate = Rate.SLOW
    marks: Marks = Marks.SEEN
    alive: bool = True
    count: int = 0
    z: np.complex64 = 0
    pair: tuple[f32, np.uint8] = (0, 0)
    limit: f32 | None = None
    order: int = static(default=2)


@struct
class Named:
    mass: float
    name: str = host(default="")


def spheres(n=4):
    return [Sphere(Vec3(i, 2 * i, -i), i + 0.5, i % 2) for i in range(n)]


def materials():
    return [Material(0.25 * i, np.arange(n, dtype=np.float32) + 10 * i) for i, n in enumerate([2, 3, 0, 1])]


def cells():
    return [
        Cell(),
        Cell(Phase.GAS, Level.HIGH, Rate.FAST, Marks.SEEN | Marks.KEPT, False, 2**40, 1 + 2j, (1.5, 255)),
        Cell(Phase.LIQUID, marks=Marks(0), count=-3),
    ]


def plain(value):
    """Lists and numbers that are equal just when two items, or two sequences of them, hold the same values."""
    if dataclasses.is_dataclass(value):
        return type(value), [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, Table | list | tuple):
        return list(map(plain, value))
    if hasattr(value, "shape") and not isinstance(value, np.generic):
        values = adapt(value, to="cpu")
        return values.dtype, values.shape, values.tolist()
    return type(value), value
