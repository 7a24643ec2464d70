"""Reads the IPs' headers, and renders each file that repeats them. make_interface.py runs it."""
