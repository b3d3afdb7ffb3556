"""What an annotation says is enforced: `Annotated`, `Literal`, jaxtyping, abstract dtypes and leading axes."""

import dataclasses
import enum
from typing import Annotated, Any, Generic, Literal, NamedTuple

import numpy as np
import pytest

from adapt import (
    A,
    Array,
    FieldError,
    StructDefinitionError,
    Table,
    adapt,
    array,
    check,
    host,
    kernel,
    stack,
    static,
    struct,
)
from tests.common import paths

Points = Annotated[A, array(np.float32, "n 3")]


class Edge(enum.Enum):
    WRAP = 1
    CLAMP = 2


@struct
class Cloud(Generic[A]):
    x: Points[A]
    masks: "tuple[Annotated[A, array(np.bool_, 'n')], ...] | None" = None
    order: Annotated[int, static()] = 2
    cache: Annotated[np.ndarray | None, host()] = None


def holder(hint, default=dataclasses.MISSING):
    field = default if isinstance(default, dataclasses.Field) else dataclasses.field(default=default)
    return struct(dataclasses.make_dataclass("Holder", [("x", hint, field)], frozen=True))


def test_specifiers_in_annotations():
    good, cache = np.zeros((2, 3), np.float32), np.ones(1)
    assert adapt(Cloud(good, (np.ones(2, bool),), cache=cache), to="cpu", copy=True).cache is cache
    for args, where in [
        ((np.zeros(2, np.int8),), ["Cloud.x"] * 2),
        ((good, (np.ones(2, bool), np.ones(3, bool))), ["Cloud.masks[1]"]),
    ]:
        with pytest.raises(FieldError) as raised:
            Cloud(*args)
        assert paths(raised) == where
    with pytest.raises(FieldError, match="hashable"):
        holder(Annotated[Any, static()])([])


@pytest.mark.parametrize(
    ("hint", "good", "bad"),
    [
        (Literal["sum", "mean"], ["sum", np.str_("mean")], ["Sum", None, 0, np.ones(2)]),
        (Literal[0, 1], [1, np.int8(0)], [True, 2, 1.0, "1"]),
        (Literal[True, None], [True, np.True_, None], [1, False]),
        (Literal[Edge.WRAP], [Edge.WRAP], [Edge.CLAMP, 1]),
        (Literal["a"] | Literal["b"] | None, ["b", None], ["c"]),
        (Literal["auto"] | int, ["auto", 3], ["Auto", 0.5]),
        (tuple[Literal["x", "y"], ...], [("x", "y")], [("x", "z")]),
    ],
)
@pytest.mark.parametrize("specifier", [dataclasses.field, static])
def test_a_literal(hint, good, bad, specifier):
    cls = holder(hint, specifier())
    assert [cls(value).x for value in good] == good
    for value in bad:
        with pytest.raises(FieldError, match=r"Holder\.x"):
            cls(value)


def test_a_literal_in_a_mutable_dataclass_and_in_a_table():
    @dataclasses.dataclass
    class Options:
        order: Literal[1, 2]

    k, options = kernel(lambda options: None), Options(1)
    k[1, 1](options)
    options.order = 3
    frozen = holder(Literal[1, 2])
    assert Table(frozen, {"x": np.array([1, 2], np.int8)})[1].x == stack([frozen(2)])[0].x == 2
    for call in (lambda: k[1, 1](options), lambda: check(options), lambda: Table(frozen, {"x": np.array([1, 3])})):
        with pytest.raises(FieldError, match="expected one of 1, 2, got"):
            call()


@pytest.mark.parametrize(
    ("spec", "good", "bad"),
    [
        ((np.floating,), [("f2", 1), ("f8", 1)], [("i4", 1), ("c8", 1)]),
        ((np.integer,), [("u1", 1), ("i8", 1)], [("?", 1), ("m8[s]", 1)]),
        ((None, "... 3"), [("f4", 3), ("f4", (1, 2, 3))], [("f4", ()), ("f4", (3, 2))]),
        ((None, "... n n"), [("f4", (2, 2)), ("f4", (5, 2, 2))], [("f4", 2), ("f4", (2, 2, 3))]),
        ((None, "..."), [("f4", ()), ("f4", (1, 1))], []),
    ],
)
def test_abstract_dtypes_and_leading_axes(spec, good, bad):
    cls = holder(Any, array(*spec))
    for dtype, shape in good:
        assert stack([cls(np.zeros(shape, dtype))] * 2, ragged=True)[1].x.shape == np.zeros(shape).shape
    for dtype, shape in bad:
        with pytest.raises(FieldError, match=r"Holder\.x"):
            cls(np.zeros(shape, dtype))


@pytest.mark.parametrize("shape", ["n ...", "... ...", "...n"])
def test_dots_only_start_a_shape(shape):
    with pytest.raises(StructDefinitionError):
        array(shape=shape)


def test_a_named_tuple_cannot_declare():
    class Named(NamedTuple):
        x: Annotated[Any, array(np.float32)]

    with pytest.raises(StructDefinitionError, match="expected a dataclass"):
        holder(Named)


def test_torchs_dtypes():
    torch = pytest.importorskip("torch")
    cls = holder(Any, array(torch.float32))
    assert cls(torch.ones(1)).x.shape == cls(np.ones(1, np.float32)).x.shape == (1,)
    with pytest.raises(FieldError, match="expected dtype float32, got float64"):
        cls(torch.ones(1).double())


def test_jaxtyping():
    jaxtyping = pytest.importorskip("jaxtyping")

    @struct
    class Typed(Generic[A]):
        x: jaxtyping.Float32[A, "rows=n 3"]
        ids: jaxtyping.Int[A, "... n _width"] | None = None

    x = np.zeros((2, 3), np.float32)
    assert Typed(x, np.zeros((4, 2, 9), np.int8)).x is x
    for args in [(x.astype("f8"),), (x.T,), (x, np.zeros((2, 1), "u1")), (x, np.zeros((3, 1), "i1"))]:
        with pytest.raises(FieldError, match=r"Typed\.(x|ids)"):
            Typed(*args)

    @kernel
    def k(x: jaxtyping.Float32[np.ndarray, "n 3"]):
        pass

    k[1, 1](x)
    with pytest.raises(FieldError, match='x: expected shape "n 3"'):
        k[1, 1](x.T.copy())


def test_a_kernels_parameters_share_their_sizes_at_every_launch():
    @kernel
    def k(x: Points[Array], out: Annotated[Array, array(shape="n")]):
        pass

    x = np.zeros((2, 3), np.float32)
    for n in (2, 4):
        k[1, 1](np.zeros((n, 3), np.float32), np.zeros(n))
    for args, where in [((x, np.zeros(4)), "out"), ((x.astype("f8"), np.zeros(2)), "x")]:
        with pytest.raises(FieldError) as raised:
            k[1, 1](*args)
        assert paths(raised) == [where]


def test_a_parameter_cannot_stay_on_the_host():
    def k(x: Annotated[int, host()]):
        pass

    with pytest.raises(StructDefinitionError, match=r"k\(x\): expected array"):
        kernel(k)
