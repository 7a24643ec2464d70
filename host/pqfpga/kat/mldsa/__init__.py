"""ML-DSA's known answers: the project's own records, and NIST's ACVP vectors."""
