from support.running import project  # noqa: F401 (a fixture)
