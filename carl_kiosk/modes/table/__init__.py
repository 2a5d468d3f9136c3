"""Table mode, the default. Its policy is in `core/table/`, as the other modes build on it."""
