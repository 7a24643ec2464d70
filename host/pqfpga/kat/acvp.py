"""The JSON test vectors of NIST's Automated Cryptographic Validation Protocol (ACVP)."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from pqplatform import decoding, pasted

from ..keyfiles.text import from_hex

# Many times NIST's ML-DSA files, whose tests take about 20 kB each.
MAX_FILE_BYTES = 64 << 20
# These two bound the memory: a parsed value takes up to 25 times its text, and each signing test
# holds an expanded key until its turn.
MAX_VALUES = 1_000_000
MAX_TESTS = 5_000

_OPERATIONS = {"keyGen": "keygen", "sigGen": "sign", "sigVer": "verify"}
_KINDS = {str: "a string", bool: "true or false", int: "a whole number", list: "an array"}
# An error quotes no more of a value than this, since a key could stand in the wrong field.
_MAX_QUOTED = 24

_BOTH_FILES = "give internalProjection.json, or --acvp prompt.json --expected expectedResults.json"

_Value = TypeVar("_Value", str, bool, int, list[Any])


class Fields:
    """A JSON object, whose errors say where in the file it is."""

    def __init__(self, where: str, values: object, inherited: "Fields | None" = None) -> None:
        if not isinstance(values, dict):
            raise ValueError(f"{where} is not a JSON object")
        self.where = where
        self._values: Mapping[str, Any] = values
        self._inherited = inherited

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def error(self, cause: str) -> ValueError:
        return ValueError(f"{self.where}: {cause}")

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        value = self._find(name)
        if value is None:
            if default is None:
                raise self.error(f"{name} is missing")
            return default
        if type(value) is not kind:
            raise self.error(f"{name} is not {_KINDS[kind]}")
        return value

    def choice(self, name: str, known: Collection[str], default: str | None = None) -> str:
        """One of `known`, in any case."""
        value = self.get(name, str, default)
        for option in known:
            if option.lower() == value.lower():
                return option
        raise self.error(f"{name} {quoted(value)} is not supported, only {', '.join(known)}")

    def octets(self, name: str, length: int | None = None) -> bytes:
        # A group may lend its tests a key, but no value of any length, which each would copy.
        text = (self if length else Fields(self.where, self._values)).get(name, str)
        try:
            value = from_hex(text)
        except ValueError:
            raise self.error(f"{name} is not a whole number of hexadecimal bytes") from None
        if length not in (None, len(value)):
            raise self.error(f"{name} has {len(value)} bytes where {length} are due")
        return value

    def _find(self, name: str) -> Any:
        value = self._values.get(name)
        return self._inherited._find(name) if value is None and self._inherited else value


class Test(Fields):
    """A test case, with the fields of its group behind its own."""

    def __init__(self, values: object, group: Fields, operation: str) -> None:
        self.number = Fields(f"a test of {group.where}", values).get("tcId", int)
        super().__init__(f"tcId {self.number}", values, group)
        self.operation = operation
        if "parameterSet" not in self:
            raise self.error(
                "parameterSet is missing, as in an expectedResults.json, which has no inputs; "
                + _BOTH_FILES
            )
        self.scheme = self.get("parameterSet", str).lower()

    def require_answer(self, name: str) -> None:
        if name not in self:
            raise self.error(
                f"{name} is missing, as in a prompt.json, which has no answers; {_BOTH_FILES}"
            )


def quoted(value: str) -> str:
    return ascii(value) if len(value) <= _MAX_QUOTED else f"of {len(value):,} characters"


def parse(data: bytes, expected: bytes | None = None) -> list[Test]:
    """The tests of a vector set, or of an array of them after the protocol's acvVersion.

    `expected` is the expectedResults.json of a prompt.json.
    """
    vector_sets = _vector_sets(data)
    if expected is not None:
        try:
            _add_answers(vector_sets, _vector_sets(expected))
        except ValueError as error:
            raise ValueError(f"its expected results: {error}") from None
    tests = [test for entry in vector_sets for test in _tests(Fields("the vector set", entry))]
    if not tests:
        raise ValueError("the file has no tests")
    if len(tests) > MAX_TESTS:
        raise ValueError(f"it has {len(tests):,} tests, and the limit is {MAX_TESTS:,}")
    return tests


def _vector_sets(data: bytes) -> list[dict[str, Any]]:
    document = _decode(data)
    entries = document if isinstance(document, list) else [document]
    vector_sets = [entry for entry in entries if isinstance(entry, dict) and "testGroups" in entry]
    if not vector_sets:
        raise ValueError("it is JSON, but no ACVP vector set: it has no testGroups")
    for index, entry in enumerate(entries):
        fields = Fields(f"entry {index} of the array", entry)
        if "acvVersion" not in fields and "testGroups" not in fields:
            raise fields.error("testGroups is missing")
    return vector_sets


def _add_answers(prompts: list[dict[str, Any]], results: list[dict[str, Any]]) -> None:
    """Every set, group and test must have its match, and agree with it where both have a field."""
    asked, answered = _by_number(prompts), _by_number(results)
    if unmatched := [
        where for where in asked | answered if (where in asked) != (where in answered)
    ]:
        raise ValueError(f"{unmatched[0]} is in only one of the two files")
    for where, values in asked.items():
        for name, answer in answered[where].items():
            if name not in ("testGroups", "tests") and values.setdefault(name, answer) != answer:
                raise ValueError(f"{where}: {quoted(name)} differs between the two files")


def _by_number(vector_sets: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each set, group and test, by its place."""
    found: dict[str, dict[str, Any]] = {}

    def add(parent: str, number: str, values: Any) -> Fields:
        place = f"{parent}{number} {Fields(f'{parent}an entry', values).get(number, int)}"
        if found.setdefault(place, values) is not values:
            raise ValueError(f"{place} comes twice")
        return Fields(place, values)

    for values in vector_sets:
        vector_set = add("", "vsId", values)
        for group_values in vector_set.get("testGroups", list):
            group = add(f"{vector_set.where}, ", "tgId", group_values)
            for test in group.get("tests", list):
                add(f"{group.where}, ", "tcId", test)
    return found


def _decode(data: bytes) -> object:
    text = pasted.tidy(decoding.decode(data))
    if not text.strip():
        raise ValueError("the file is empty")
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise ValueError(f"it has too many JSON values: the limit is {MAX_VALUES:,}")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"it is not JSON: {error.msg.removesuffix(' at')} at {place}") from None
    except (RecursionError, ValueError):
        raise ValueError("its JSON nests too deeply, or has a number that is too long") from None


def _tests(vector_set: Fields) -> Iterator[Test]:
    operation = _OPERATIONS[vector_set.choice("mode", _OPERATIONS)]
    for values in vector_set.get("testGroups", list):
        number = Fields("a test group", values).get("tgId", int)
        group = Fields(f"tgId {number}", values)
        for test in group.get("tests", list):
            yield Test(test, group, operation)
