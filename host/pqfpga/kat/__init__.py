"""Known-answer tests (KATs): the runner, the files that it reads, and each family's part."""
