"""`sign` and `convert` lose nothing that is not theirs to replace."""

import errno
import json
import os
from pathlib import Path

import pytest

from pqfpga import Accelerator
from tests.host.cli_support import contents, key_pair, refusal
from tests.mldsa.files import KEYS, armour, secret_file

SIGN = "sign --key mine.key"
PGP = armour("PGP SIGNATURE", bytes(range(119)))
ALICE = KEYS[44]


def read(name):
    return Path(name).read_bytes()


def backups():
    return sorted(path.name for path in Path().glob("*~"))


@pytest.fixture(params=[True, False], ids=["hard links", "no hard links"])
def _either_file_system(request, monkeypatch):
    def unsupported(*arguments, **options):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not request.param:
        monkeypatch.setattr(os, "link", unsupported)


def meanwhile(monkeypatch, action):
    real = Accelerator.sign_many

    def sign_many(*arguments, **options):
        action()
        return real(*arguments, **options)

    monkeypatch.setattr(Accelerator, "sign_many", sign_many)


def test_the_signature_of_another_scheme_needs_force(run, scheme):
    for other in {"falcon-512", "falcon-1024", "ml-dsa-44", "ml-dsa-65"} - {scheme}:
        Path("other").write_bytes(key_pair(other, "other")[1])
        assert run("sign --key other --force app")[0] == 0
        err = refusal(run, f"{SIGN} app")
        assert f"{other} signature" in err and "--force" in err
    assert run(f"{SIGN} --force app")[0] == run("verify --key mine.pub app")[0] == 0
    assert backups() == []


@pytest.mark.parametrize(
    "old", [PGP, b"\x89\x01\x33" + bytes(307), b"damaged", bytes(5 << 20)], ids=len
)
def test_a_file_that_is_no_signature_of_ours_needs_force(run, scheme, old):
    Path("app.sig").write_bytes(old)
    assert "replace it with --force" in refusal(run, f"{SIGN} app")
    assert run(f"{SIGN} --force app")[0] == run("verify --key mine.pub app")[0] == 0


def test_a_read_only_file_needs_force_whatever_it_holds(run, scheme):
    assert run(f"{SIGN} --out own app")[0] == 0
    Path("empty").touch()
    Path("pgp").write_bytes(PGP)
    for name in ("own", "empty", "pgp"):
        Path(name).chmod(0o444)
        assert "a read-only file" in refusal(run, f"{SIGN} --out {name} app")
        assert run(f"{SIGN} --force --out {name} app")[0] == 0


def test_the_keys_own_signature_is_replaced_with_no_backup(run, scheme):
    options = "--format ct" if scheme == "falcon-512" else "--context v1 --prehash sha2-256"
    assert run(f"{SIGN} {options} app")[0] == 0
    first = read("app.sig")
    options = options.replace("ct", "padded")
    assert run(f"{SIGN} {options} app")[::2] == (0, "")
    assert (read("app.sig") != first, backups()) == (True, [])


@pytest.mark.usefixtures("_either_file_system")
def test_a_signature_that_does_not_verify_is_kept_under_a_free_name(run, scheme):
    Path("app.sig.~1~").write_bytes(b"an editor's")
    assert run("sign --key theirs.key app")[0] == 0
    status, out, err = run(f"{SIGN} --json app")
    assert (status, "is kept as app.sig.~2~" in err) == (0, True)
    assert Path(json.loads(out)["files"][0]["backup"]).samefile("app.sig.~2~")
    assert run("verify --key theirs.pub --sig app.sig.~2~ app")[0] == 0
    second = read("app.sig")
    Path("app").write_bytes(b"edited firmware")
    assert run(f"{SIGN} app")[0] == run("verify --key mine.pub app")[0] == 0
    assert [read(name) for name in backups()[::2]] == [b"an editor's", second]


def test_a_signature_that_cannot_be_checked_is_kept(run, scheme):
    family = "falcon" if scheme == "falcon-512" else "mldsa"
    Path("signer.toml").write_text(
        'format = 1\nboard = "kv260"\nclock_mhz = 200\n'
        f"[ips]\n{family}_expand_privkey = 1\n{family}_sign = 1\n"
    )
    assert run(f"{SIGN} app")[0] == 0
    first = read("app.sig")
    assert run(f"{SIGN} --no-verify --overlay signer.toml app")[0] == 0
    assert read("app.sig.~1~") == first


def test_a_pipe_is_read_once_and_in_full_when_there_is_an_old_signature(run, scheme):
    assert run(f"{SIGN} app")[0] == 0
    reader, writer = os.pipe()
    os.write(writer, read("app"))
    os.close(writer)
    assert run(f"{SIGN} --out app.sig /dev/fd/{reader}")[0] == 0
    os.close(reader)
    assert (run("verify --key mine.pub app")[0], backups()) == (0, ["app.sig.~1~"])


def keys_of_every_kind(scheme):
    public_key, secret_key = key_pair(scheme, "theirs")
    with Accelerator(scheme, backend="csim") as acc, acc.expand_privkey(secret_key) as key:
        stored = key.to_bytes()
    bare = stored[40 + len(secret_key) : -32]
    return {
        "secret": secret_key,
        "in-hex": secret_key.hex().encode(),
        "damaged": secret_key[:-9] + bytes(9),
        "cut.key": secret_key[:100],
        "seed": ALICE.seed,
        "encrypted": secret_file(ALICE.theirs, "pem", b"password"),
        "openssh": armour("OPENSSH PRIVATE KEY", bytes(range(200))),
        "words": b"uint32_t seed[] = {" + b"0x12345678, " * 8 + b"};",
        "stored": stored,
        "stored-cut": stored[:-1],
        "bare": bare,
        "bare-cut": bare[:5000],
        "public": public_key,
    }


def test_even_force_replaces_no_key_and_no_input(run, scheme):
    for name, data in keys_of_every_kind(scheme).items():
        Path(name).write_bytes(data)
        assert "would overwrite a key" in refusal(run, f"{SIGN} --force --out {name} app"), name
    Path("link").symlink_to("theirs.key")
    os.link("app", "same")
    assert "would overwrite a key" in refusal(run, f"{SIGN} --force --out link app")
    assert "would overwrite an input" in refusal(run, f"{SIGN} --force --out same app")


def test_one_refusal_stops_a_batch_before_any_work(run, scheme, monkeypatch):
    meanwhile(monkeypatch, lambda: pytest.fail("it signed"))
    Path("file.sig").write_bytes(PGP)
    assert "writing file.sig" in refusal(run, f"{SIGN} app file")


def test_a_file_that_is_named_twice_is_signed_once(run, scheme):
    status, out, _ = run(f"{SIGN} --json app ./app app")
    assert (status, len(json.loads(out)["files"]), backups()) == (0, 3, [])
    assert run("verify --key mine.pub app")[0] == 0


def test_two_signatures_never_go_to_one_file(run, scheme):
    Path("two.rsp.sig").symlink_to("app.sig")
    assert "would go to one file" in refusal(run, f"{SIGN} --force app two.rsp")


def test_what_a_link_leads_to_is_judged_and_kept(run, scheme):
    Path("vendor").mkdir()
    Path("vendor/real").write_bytes(PGP)
    Path("app.sig").symlink_to("vendor/real")
    assert "--force" in refusal(run, f"{SIGN} app")
    assert run("sign --key theirs.key --force app")[0] == run(f"{SIGN} app")[0] == 0
    assert run("verify --key mine.pub --sig vendor/real app")[0] == 0
    assert run("verify --key theirs.pub --sig vendor/real.~1~ app")[0] == 0


@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize("existed", [False, True])
def test_a_file_that_appears_or_changes_meanwhile_stops_the_batch(
    run, scheme, monkeypatch, force, existed
):
    if existed:
        Path("app.sig").touch()
    expected = contents(Path()) | {"app.sig": read("theirs.key")}
    meanwhile(monkeypatch, lambda: Path("app.sig").write_bytes(read("theirs.key")))
    status, _, err = run(f"{SIGN} {force} two.rsp app")
    assert (status, "app.sig: it appeared or changed meanwhile" in err) == (2, True)
    assert contents(Path()) == expected


def test_convert_replaces_a_secret_key_with_nothing_else(run, scheme):
    keys = keys_of_every_kind(scheme)
    del keys["public"]
    for name, data in keys.items():
        Path(name).write_bytes(data)
        for source in ("mine.key", "--to public mine.key", "--to public theirs.key", "file.sig"):
            assert "even --force" in refusal(run, f"convert --force --out {name} {source}"), name
    Path("link").symlink_to("theirs.key")
    assert "even --force" in refusal(run, "convert --force --out link mine.pub")


def test_convert_replaces_a_secret_key_with_itself(run, scheme):
    keys = keys_of_every_kind(scheme)
    for name in ("secret", "in-hex", "stored", "bare"):
        Path(name).write_bytes(keys[name])
        assert run(f"convert --force --encoding hex --out {name} theirs.key")[0] == 0
        assert bytes.fromhex(Path(name).read_text()) == keys["secret"]


def test_convert_never_drops_a_seed(run):
    for name, data in (("raw", ALICE.seed), ("both", ALICE.pkcs8(ALICE.choice("both")))):
        Path(name).write_bytes(data)
        Path("in").write_bytes(secret_file(ALICE.theirs, "pem"))
        assert "lacks its seed" in refusal(run, f"convert --to expanded --force --out {name} in")
        assert run(f"convert --encoding pem --force --out {name} in")[0] == 0
        assert read(name) == read("in")


def test_convert_keeps_another_public_key_and_not_the_same_one(run, scheme):
    theirs = read("theirs.pub")
    for _ in range(2):
        assert run("convert --to public --force --out theirs.pub mine.key")[0] == 0
        assert (backups(), read("theirs.pub.~1~")) == (["theirs.pub.~1~"], theirs)
    assert read("theirs.pub") == read("mine.pub")
