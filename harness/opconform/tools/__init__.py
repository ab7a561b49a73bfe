"""Tools beside a run. Each stands alone, except that the fuzzer uses the shrinker."""
