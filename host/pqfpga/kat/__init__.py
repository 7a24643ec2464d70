"""NIST's known-answer tests (KATs)."""
