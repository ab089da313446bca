"""The public docstrings agree with the code, and their examples run."""

import ast
import dataclasses
import doctest
import inspect
import re
from functools import cached_property
from types import FunctionType

import pytest

import kmeot_core
from kmeot_core import datasets, estimator, map_study
from kmeot_core.assessment import Assessment
from kmeot_core.baselines.iterations import History
from kmeot_core.learners.learned import Learned

EXPORTED = {
    name: getattr(module, name) for module in (kmeot_core, estimator) for name in module.__all__
}
GENERATORS = {
    name: function
    for name, function in inspect.getmembers(datasets, inspect.isfunction)
    if function.__annotations__.get("return") is datasets.Sample and not name.startswith("_")
}
# Users are given these, and never construct them.
RESULTS = {
    each.__name__: each
    for each in (
        kmeot_core.Adaptation,
        kmeot_core.Solution,
        kmeot_core.Table,
        Assessment,
        History,
        Learned,
        datasets.Sample,
        map_study.Outcome,
    )
}
# Checks that solvers call, whose one sentence says all.
GUARDS = {"Problem.need_coordinates", "Problem.need_finite_costs"}


def members(kinds):
    """What the public classes define themselves. scikit-learn adds `set_fit_request`."""
    return {
        f"{owner}.{name}": getattr(cls, name)
        for owner, cls in (EXPORTED | RESULTS).items()
        if inspect.isclass(cls)
        for name, member in vars(cls).items()
        if isinstance(member, kinds) and not name.startswith("_")
    }


METHODS = members((FunctionType, classmethod)) | {
    f"AdaptedClassifier.{name}": getattr(estimator.AdaptedClassifier, name)
    for name in ("predict_proba", "decision_function")  # A descriptor hides these.
}
PROPERTIES = members((property, cached_property))
CALLED = {
    name: each
    for name, each in (EXPORTED | GENERATORS | METHODS | {"study": map_study.study}).items()
    if name not in {*RESULTS, *GUARDS, "InputError"}
}
PUBLIC = {"kmeot_core": kmeot_core} | EXPORTED | RESULTS | CALLED | METHODS | PROPERTIES


def section(thing, title):
    parts = re.split(r"^(\w+)\n-+\n", inspect.cleandoc(thing.__doc__), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True)).get(title, "")


def entries(thing, title):
    """The names in a section that have a description under them, each with its type."""
    found = re.findall(r"^(\S.*?)(?: : (.*))?\n {4}\S", section(thing, title), re.MULTILINE)
    return {name.lstrip("*"): kind for names, kind in found for name in names.split(", ")}


def examples(name):
    return doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__ or "", {}, name, None, None)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_opens_with_a_sentence(name):
    assert re.match(r"[A-Z].* .* .*\.(\n\n|$)", PUBLIC[name].__doc__ or "")


@pytest.mark.parametrize("name", EXPORTED)
def test_an_exported_name_has_an_example_that_prints(name):
    assert ">>>" in section(EXPORTED[name], "Examples")
    assert any(example.want for example in examples(name).examples)


@pytest.mark.parametrize("name", [name for name in PUBLIC if examples(name).examples])
def test_an_example_runs_and_leaves_no_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    report = []
    outcome = doctest.DocTestRunner(verbose=False).run(examples(name), out=report.append)
    assert not outcome.failed, "".join(report)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", CALLED)
def test_the_parameters_are_the_signatures(name):
    documented = entries(CALLED[name], "Parameters")
    parameters = inspect.signature(CALLED[name]).parameters
    assert list(documented) == [each for each in parameters if each != "self"]
    for each, kind in documented.items():
        default, stated = parameters[each].default, kind.partition(", default ")[2]
        if isinstance(default, str | int | float | tuple):
            assert stated and ast.literal_eval(stated) == default, each
        else:
            assert not stated, each


@pytest.mark.parametrize("name", CALLED)
def test_the_result_is_described(name):
    assert entries(CALLED[name], "Attributes" if inspect.isclass(CALLED[name]) else "Returns")


@pytest.mark.parametrize("cls", [kmeot_core.Problem, *RESULTS.values()])
def test_the_attributes_are_the_fields(cls):
    fields = getattr(cls, "_fields", None) or [field.name for field in dataclasses.fields(cls)]
    assert list(entries(cls, "Attributes")) == [name for name in fields if name[0] != "_"]
