import pytest

# So that a failed `assert` in a shared module shows its values too.
pytest.register_assert_rewrite("tests.contract", "tests.support")
