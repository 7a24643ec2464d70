"""Parts of Falcon's known answers, and secret keys with one thing wrong."""

from pqfpga.falcon.known_answers import records as falcon
from pqfpga.falcon.point import Q
from pqfpga.runtime.interface import Status


def signature_of(record):
    return falcon.detach(record.sm)[1]


def known_answer(record):
    """The options with which sign_known_answer gives the record's signature."""
    drawn = falcon.randomness(record.seed)
    return {"nonce": drawn.nonce, "seed": drawn.sign_seed, "format": "compressed"}


def with_field(key, first_bit, width, value):
    """The key with one bit field replaced; bit 0 is the first after the header byte."""
    shift = 8 * (len(key) - 1) - first_bit - width
    mask = (1 << width) - 1
    number = int.from_bytes(key, "big") & ~(mask << shift) | (value & mask) << shift
    return number.to_bytes(len(key), "big")


def signed_fields(key, count, width):
    bits = f"{int.from_bytes(key, 'big'):0{8 * len(key)}b}"[8:]
    values = [int(bits[i * width : (i + 1) * width], 2) for i in range(count)]
    return [value - (value >> (width - 1) << width) for value in values]


def fg_width(params):
    return 6 if params.n == 512 else 5


def with_one_root(params, secret_key):
    """The key with two coefficients of f changed so that f vanishes at a root of x^n + 1."""
    n, width = params.n, fg_width(params)
    root = next(x for x in range(2, Q) if pow(x, n, Q) == Q - 1)
    f = signed_fields(secret_key, n, width)
    value = sum(c * pow(root, i, Q) for i, c in enumerate(f))
    limit = (1 << (width - 1)) - 1
    for index in range(1, n):
        for choice in range(-limit, limit + 1):
            rest = value - f[0] + (choice - f[index]) * pow(root, index, Q)
            constant = (Q // 2 - rest) % Q - Q // 2
            if abs(constant) <= limit:
                changed = with_field(secret_key, index * width, width, choice)
                return with_field(changed, 0, width, constant)
    raise AssertionError("no such f")


def bad_secret_keys(params, secret_key):
    """Keys of the right length and header that the IP must refuse, with its status."""
    n, width = params.n, fg_width(params)
    forbidden = -(1 << (width - 1))
    last_big_f = 2 * n * width + 8 * (n - 1)
    other_value = 2 if secret_key[-1] == 1 else 1
    return {
        "f forbidden": (with_field(secret_key, 0, width, forbidden), Status.KEY_COEFFICIENT),
        "g forbidden": (
            with_field(secret_key, (2 * n - 1) * width, width, forbidden),
            Status.KEY_COEFFICIENT,
        ),
        "F forbidden": (with_field(secret_key, last_big_f, 8, -128), Status.KEY_COEFFICIENT),
        "f zero": (with_field(secret_key, 0, n * width, 0), Status.KEY_NOT_INVERTIBLE),
        "f with one root": (with_one_root(params, secret_key), Status.KEY_NOT_INVERTIBLE),
        "F changed": (with_field(secret_key, last_big_f, 8, other_value), Status.KEY_G_RANGE),
    }
