import dataclasses
import importlib.util
import re
import sys
import types
from typing import TYPE_CHECKING, Generic

import numpy as np
import pytest

from adapt import A, StructDefinitionError, adapt, check, f32, host, kernel, struct
from tests.common import arange, paths
from tests.schema import corpus

if TYPE_CHECKING:
    import decimal

CASES = corpus.CASES | (corpus.PEP_695_CASES if sys.version_info >= (3, 12) else {})


def torch_stand_in():
    """The rule sees only a class's name and protocols, so with these the corpus runs whole where torch is missing."""
    tensor = type("Tensor", (), {"__module__": "torch", "__dlpack__": lambda self: None})
    parameter = type("Parameter", (tensor,), {"__module__": "torch.nn.parameter"})
    return types.SimpleNamespace(Tensor=tensor, nn=types.SimpleNamespace(Parameter=parameter))


def load(source, tmp_path, monkeypatch):
    file = tmp_path / "sim.py"
    file.write_text(source)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("sim", file))
    monkeypatch.setitem(sys.modules, "sim", module)
    module.__spec__.loader.exec_module(module)
    return module


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"], ids=["objects", "strings"])
@pytest.mark.parametrize("name", CASES)
def test_corpus(name, future, tmp_path, monkeypatch):
    if name in corpus.CASES:
        pytest.importorskip("cupy")
        if not importlib.util.find_spec("torch"):
            monkeypatch.setitem(sys.modules, "torch", torch_stand_in())
    source = future + corpus.source(name)
    expected = corpus.refusals(source)
    if not expected:
        assert check(load(source, tmp_path, monkeypatch).Foo) is None
        return
    with pytest.raises(StructDefinitionError) as raised:
        load(source, tmp_path, monkeypatch)
    assert [int(line) for line in re.findall(r"sim\.py:(\d+)", str(raised.value))] == list(expected)
    assert [problem.expected for problem in raised.value.problems] == list(expected.values())


@pytest.mark.needs("jaxtyping")
@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"], ids=["objects", "strings"])
@pytest.mark.parametrize("annotation", corpus.DECLARED | corpus.UNENFORCEABLE)
def test_a_declaration_is_taken_or_refused(annotation, future, tmp_path, monkeypatch):
    source, fixed = future + corpus.declaring(annotation), corpus.DECLARED.get(annotation)
    if annotation in corpus.DECLARED and not fixed:
        assert check(load(source, tmp_path, monkeypatch).Foo) is None
        return
    with pytest.raises(StructDefinitionError) as raised:
        load(source, tmp_path, monkeypatch)
    ((path, expected, got),) = raised.value.problems
    assert path == "Foo.x" and (expected == fixed if fixed else got == corpus.UNENFORCEABLE[annotation])


def test_the_message_gives_place_reason_and_fix(tmp_path, monkeypatch):
    with pytest.raises(TypeError) as raised:
        load("import numpy, adapt\n@adapt.struct\nclass Foo:\n    x: numpy.ndarray\n", tmp_path, monkeypatch)
    assert str(raised.value) == (
        "Foo cannot move between devices: 1 field names one concrete array type.\n"
        f"  {tmp_path}/sim.py:4  Foo.x: numpy.ndarray\n"
        "On a GPU this field would hold a cupy.ndarray, which its annotation forbids. Make it generic:\n"
        "    class Foo(Generic[A]):      # from adapt import A\n"
        "        x: A\n"
        "or keep it on the host with `x: numpy.ndarray = host()`."
    )
    assert raised.value.problems == (("Foo.x", "A", "numpy.ndarray"),)


@dataclasses.dataclass
class Concrete:
    x: np.ndarray


def test_a_plain_dataclass_is_refused_wherever_it_first_appears(device):
    def annotated(s: Concrete):
        pass

    def bare(s):
        pass

    value = Concrete(arange())
    for use in (
        lambda: adapt([value], to=device),
        lambda: kernel(annotated),
        lambda: kernel(bare)[1, 1](value),
    ):
        with pytest.raises(StructDefinitionError, match=r"class Concrete\(Generic\[A\]\)"):
            use()


@pytest.mark.driver
def test_nothing_is_copied_first(driver):
    with pytest.raises(StructDefinitionError):
        adapt((arange(), Concrete(arange())), to="cuda")
    assert (driver.counts.htod, driver.counts.dtoh, driver.counts.allocations) == (0, 0, 0)


def test_a_name_that_exists_only_for_type_checkers_is_named():
    with pytest.raises(StructDefinitionError, match="'decimal' is not defined") as raised:

        @struct
        class Foo:
            x: "decimal.Decimal"

    assert paths(raised) == ["Foo.x"]

    @struct
    class Kept:
        x: "decimal.Decimal" = host()

    assert Kept(1).x == 1


def test_classes_inside_a_function_see_its_names():
    def define():
        narrow = f32

        @struct
        class Part(Generic[A]):
            x: "A"
            rate: "narrow"

        @struct
        class Whole(Generic[A]):
            part: "Part[A]"

        with pytest.raises(StructDefinitionError, match=r"part: Part\[A\]"):

            @struct
            class Wrong:
                part: "Part[np.ndarray]"

        return Part, Whole

    part, whole = define()

    @struct
    class Later(part[A]):
        y: "A"

    assert type(whole(part(arange(), 1)).part.rate) is type(Later(arange(), 1, arange()).rate) is np.float32


def test_only_frozen_dataclasses_become_structs():
    with pytest.raises(StructDefinitionError, match="frozen"):
        struct(dataclasses.make_dataclass("Loose", [("rate", float)]))
    with pytest.raises(StructDefinitionError, match="a dataclass"):
        check(3)
