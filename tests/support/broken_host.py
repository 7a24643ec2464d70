"""The host's Python with a guard taken out, to show that a test notices."""

import inspect
import textwrap

import pytest

# What a failing check raises: an `assert`, or a pytest.raises that saw nothing.
CHECK_FAILED = (AssertionError, pytest.fail.Exception)


def break_function(monkeypatch, function, old, new):
    """Replace the one `old` in a function's source, for every module that has imported it."""
    function = inspect.unwrap(function)
    source = inspect.getsource(function)
    if source.count(old) != 1:
        raise LookupError(f"{old!r} occurs {source.count(old)} times in {function.__qualname__}")
    scope = dict(function.__globals__)
    exec(textwrap.dedent(source.replace(old, new)), scope)
    monkeypatch.setattr(function, "__code__", inspect.unwrap(scope[function.__name__]).__code__)
