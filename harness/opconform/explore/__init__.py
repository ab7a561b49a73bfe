"""Tools beyond the gating suite: audit, fuzz, shrink, repro, import."""
