from tests.support.c_fixtures import c_library  # noqa: F401
