"""The docs' own tests: their commands run, and their links lead somewhere."""
