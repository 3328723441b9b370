from tests.bounds.conftest import read, shared_data, shared_table  # noqa: F401
