from tests.learning.quick import afresh, cli, quick  # noqa: F401
