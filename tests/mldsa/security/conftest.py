from tests.support.scheme_fixtures import csim, key_pair  # noqa: F401
