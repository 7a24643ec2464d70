"""No secret is shown by the family's own code, or of a key in its other forms."""

import pytest

from pqfpga.falcon import encoding
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.kat import rsp, rsp_store
from tests.contract.host.secrets_shown import Secrets, check_commands, check_library, failure
from tests.support.profile import flipped

RECORD = rsp_store.load_first_record("falcon-512")


@pytest.fixture(scope="module")
def secrets():
    secret, randomness = RECORD.sk, falcon.randomness(RECORD.seed)
    seed, key = randomness.keygen_seed, encoding.decode_secret_key(secret)
    damaged = [secret[1:], secret[:-1], b"\x5a" + secret[1:], secret + bytes(64)]
    damaged += [secret[:-1] + b"\x80", flipped(secret, -8)]

    def shown(acc):
        der = acc.export_key(secret, encoding="der")
        rendered = rsp.render("", [RECORD]).decode()
        return [
            *(f"{holder!r} {holder}" for holder in (RECORD, key, randomness)),
            *(failure(encoding.decode_secret_key, wrong) for wrong in [*damaged, secret.hex()]),
            failure(acc.sign_known_answer, secret, b"", nonce=seed, seed=seed),
            failure(acc.export_key, secret, encoding="jwk"),
            *(
                failure(acc.sign, wrong, b"")
                for wrong in (der[:-1], der[:-1] + bytes([der[-1] ^ 1]))
            ),
            failure(acc.decrypt_key, der, secret),
            failure(encoding.encode_secret_key, key.F, key.F, key.F),
            failure(rsp.parse, rendered.replace("sk = ", "sk = z")),
            failure(rsp.parse, rendered.replace("sk = ", "sk ")),
        ]

    polynomials = [key.f, key.g, key.F, key.G]
    return Secrets(
        "falcon-512", RECORD.pk, seed, [secret], damaged, [secret, seed], polynomials, shown
    )


def test_the_library_shows_no_secret(secrets, caplog, capfd):
    check_library(secrets, caplog, capfd)


def test_the_commands_show_no_secret(secrets, tmp_path, monkeypatch, capfd):
    check_commands(secrets, tmp_path, monkeypatch, capfd)
