"""A verifier on a board whose first call has a key for each job, and so none for the batch."""

from pqfpga import Accelerator

SCHEME = "ml-dsa-44"


def test_items_under_different_keys_take_one_start(board, accelerator):
    with Accelerator(SCHEME, backend="csim") as model:
        (first, secret), (second, _) = model.keygen(), model.keygen()
        signature = model.sign(secret, b"message")
    acc = accelerator(SCHEME)
    assert acc.verify_many([second, first], [b"message"] * 2, [signature] * 2) == [False, True]
    assert [(one["starts"], one["jobs"]) for one in acc._core.usage("mldsa_verify")] == [(1, 2)]
