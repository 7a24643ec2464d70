"""PQClean in both directions, and the faults that other Falcon libraries' users have reported."""

import importlib
import random
from pathlib import Path

import pytest

from pqfpga.falcon import encoding
from pqfpga.falcon.known_answers import records as falcon
from pqfpga.families import catalogue
from pqfpga.kat import rsp, rsp_store, runner, store
from pqfpga.keyfiles import conversion, saved
from tests.falcon.samples import known_answer
from tests.host.cli_support import write_samples

# On both sides of a SHAKE256 block after the nonce, and of the size that the driver hashes itself.
MESSAGES = [random.Random(size).randbytes(size) for size in (0, 1, 95, 96, 97, 16384, 16385)]


def pqclean(params, variant="falcon"):
    return importlib.import_module(f"pqcrypto.sign.{variant}_{params.n}")


@pytest.mark.parametrize("maker", ["pqclean", "pqfpga"])
@pytest.mark.parametrize(
    ("variant", "form"), [("falcon", "compressed"), ("falcon_padded", "padded")]
)
@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.full)])
def test_either_verifies_what_the_other_signs(acc, csim, params, maker, variant, form):
    peer = pqclean(params, variant)
    public, secret = (
        peer.generate_keypair() if maker == "pqclean" else csim.keygen(seed=b"peer" * 4)
    )
    print("secret key", secret.hex())  # PQClean takes no seed, so a failure shows its key
    assert encoding.public_key_of(secret) == public
    theirs = [peer.sign(secret, message) for message in MESSAGES]
    assert all(acc.verify_many(public, MESSAGES, theirs, format=form))
    assert not any(acc.verify_many(public, MESSAGES, theirs[1:] + theirs[:1]))
    for message, ours in zip(MESSAGES, acc.sign_many(secret, MESSAGES, format=form), strict=True):
        assert peer.verify(public, message, ours)
        assert not peer.verify(public, message + b"\0", ours)


def test_the_command_with_pqcleans_files(run, params):
    peer = pqclean(params)
    public, secret = peer.generate_keypair()
    Path("a.pub").write_bytes(public)
    Path("a.key").write_bytes(secret)
    Path("file").write_bytes(b"firmware")
    Path("file.sig").write_bytes(peer.sign(secret, b"firmware"))
    assert run("verify --raw --key a.pub file")[0] == 0
    assert run("sign --raw --key a.key file")[0] == 0
    assert peer.verify(public, b"firmware", Path("file.sig").read_bytes())
    # PQClean has no CT format, so that one needs converting.
    assert run("sign --key a.key --format ct file")[0] == 0
    assert not peer.verify(
        public, b"firmware", Path("file.sig").read_bytes()[: peer.SIGNATURE_SIZE]
    )
    assert run("convert --to compressed --out theirs file.sig")[0] == 0
    assert peer.verify(public, b"firmware", Path("theirs").read_bytes())


@pytest.fixture(scope="module")
def oversized(accelerators):
    """NIST's falcon-1024 record 82, made from its seed: its signature exceeds the padded size."""
    acc = accelerators("falcon-1024", "csim")
    record = runner.nist_records()[82]
    public, secret = acc.keygen(seed=falcon.randomness(record.seed).keygen_seed)
    return acc, public, secret, record


def test_known_answer_82_is_not_retried_to_fit_the_padded_size(oversized):
    """liboqs issue 1561."""
    acc, _, secret, record = oversized
    signature = acc.sign_known_answer(secret, record.msg, **known_answer(record))
    digest = store.sha256(falcon.attach(record.msg, signature))
    assert (len(signature), digest) == (1281, rsp_store.load_digests(acc.scheme).records[82].sm)


def test_the_format_is_explicit_and_padded_has_one_size(csim, params, record):
    """liboqs issues 1591 and 1608."""
    messages = [b""] * 20

    def sizes(**options):
        return {len(signature) for signature in csim.sign_many(record.sk, messages, **options)}

    assert sizes() == sizes(format="padded") == {{512: 666, 1024: 1280}[params.n]}
    assert sizes(format="ct") == {{512: 809, 1024: 1577}[params.n]}
    assert len(sizes(format="compressed")) > 1
    assert not csim.verify(record.pk, b"", csim.sign(record.sk, b""), format="ct")
    with pytest.raises(ValueError, match="unknown signature format 'der'"):
        csim.sign(record.sk, b"", format="der")


def test_a_signature_too_long_to_pad_is_retried_or_refused_and_never_cut(oversized):
    """PQClean issue 477."""
    acc, public, secret, record = oversized
    options = known_answer(record)
    long = acc.sign_known_answer(secret, record.msg, **options)
    padded = acc.sign_known_answer(secret, record.msg, **options | {"format": "padded"})
    assert (len(padded), padded[:41]) == (1280, long[:41])
    assert padded != long[:1280]
    assert importlib.import_module("pqcrypto.sign.falcon_padded_1024").verify(
        public, record.msg, padded
    )
    with pytest.raises(ValueError, match="takes 1281 bytes, and a padded one has 1280"):
        conversion.convert(catalogue(), saved.identify(catalogue(), long), "padded")


def check_signed_messages(csim, params, records):
    for record in records:
        signed = saved.identify(catalogue(), record.sm, raw=True)
        signature = conversion.convert(catalogue(), signed, "compressed")
        assert conversion.convert(catalogue(), signed, "message") == record.msg
        assert (record.sm[42 + len(record.msg)], signature.data[0]) == (
            0x20 + params.logn,
            0x30 + params.logn,
        )
        assert pqclean(params).verify(record.pk, record.msg, signature.data)
        assert csim.verify(record.pk, record.msg, signature.data)
        assert conversion.convert(catalogue(), signature, "sm", record.msg).data == record.sm


def test_a_signature_taken_out_of_an_sm_verifies(csim, params, record):
    """liboqs-python issue 74."""
    check_signed_messages(csim, params, [record])


@pytest.mark.slow
def test_all_of_nists_signed_messages_convert_both_ways(shared, csim, params):
    records = rsp.read(shared / f"data/falcon/kat/falcon{params.n}-KAT.rsp")
    assert len(records) == 100
    check_signed_messages(csim, params, records)


def test_keys_without_a_header_get_a_hint_or_their_header(run, csim, params, record):
    """Bouncy Castle issues 1397 and 2015."""
    with pytest.raises(ValueError, match=f"may lack its header byte 0x{params.logn:02x}"):
        csim.verify(record.pk[1:], b"", b"")
    with pytest.raises(ValueError, match=f"may lack its header byte 0x5{params.logn:x}"):
        csim.sign(record.sk[1:], b"")
    write_samples(record)
    Path("a.key").write_bytes(record.sk[1:])
    Path("a.pub").write_bytes(record.pk[1:])
    assert run("sign --key a.key file")[0] == run("convert --out whole.pub a.pub")[0] == 0
    files = (Path(name).read_bytes() for name in ("whole.pub", "file", "file.sig"))
    assert pqclean(params).verify(*files)


@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_an_empty_file_is_signed_and_verified(run, params, record, backend):
    """oqs-provider issue 106."""
    write_samples(record)
    Path("file").write_bytes(b"")
    assert run(f"sign --key a.key --backend {backend} file")[0] == 0
    assert run(f"verify --key a.pub --backend {backend} file")[0] == 0
    assert pqclean(params).verify(record.pk, b"", Path("file.sig").read_bytes())
