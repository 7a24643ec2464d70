"""Finds ML-DSA's rare branches, and gets known answers from other implementations."""
