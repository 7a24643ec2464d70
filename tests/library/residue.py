"""A key, and a search for it in the memory of the C program."""

import hashlib

import numpy as np

from tests.support.families import profile_of
from tests.support.process_memory import words_in

MESSAGE = b"a message"


def keys_for(scheme, number=0):
    profile, parameter_set = profile_of(scheme)
    return profile.keys(parameter_set, number)


def telling_words(data):
    """Its eight bytes from every offset on, but for those too plain to be a sign of it."""
    windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(data, np.uint8), 8)
    is_varied = (np.diff(np.sort(windows), axis=1) != 0).all(axis=1)
    return windows[is_varied].view(np.uint64).ravel()


def secret_words_in(client, scheme, *others):
    """How many words of keys_for(scheme), or of these other secrets, the program still has."""
    profile, _ = profile_of(scheme)
    public_key, *keys = keys_for(scheme)
    forms = [key[profile.public_prefix(key) :] for key in keys if key]
    secret = np.concatenate([telling_words(data) for data in (*forms, *others)])
    # A secret key may hold the hash of its public key.
    secret = np.setdiff1d(secret, telling_words(hashlib.shake_256(public_key).digest(64)))
    return len(np.intersect1d(secret, words_in(client.process.pid)))
