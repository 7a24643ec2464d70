"""For tests that replace a part of the host with a faulty one, to show that a check notices."""

import pytest

# What a failing check raises: an `assert`, or a pytest.raises that saw nothing.
CHECK_FAILED = (AssertionError, pytest.fail.Exception)
