"""An IP that stands in for others serves their calls in the library."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pqfpga import Accelerator, AcceleratorError
from pqfpga.kat import runner
from pqfpga.runtime.scheme import EXPAND, KEYGEN
from tests.support.families import each_stand_in


@pytest.fixture
def open_with(tmp_path):
    def opened(profile, *tops, parameter_set=None, backend="csim"):
        path = tmp_path / "mine.toml"
        lines = ["format = 1", 'board = "zcu104"', "clock_mhz = 250", "[ips]"]
        path.write_text("\n".join([*lines, *(f"{top} = 1" for top in tops)]))
        return Accelerator(profile.scheme(parameter_set).name, backend=backend, overlay=path)

    return opened


def starts(acc, top):
    return sum(instance["starts"] for instance in acc._core.usage(top))


@each_stand_in
def test_it_gives_the_known_answers_alone(open_with, profile, top):
    for parameter_set, scheme in profile.schemes.items():
        with open_with(profile, top, parameter_set=parameter_set) as acc:
            report = runner.run(acc, runner.known_records(scheme.name)[:4], profile.roles_of(top))
            assert report.passed and report.checked > 0, report.mismatches
            assert starts(acc, top) > 0


@each_stand_in
def test_an_ip_of_the_operations_own_comes_first(open_with, profile, top):
    with open_with(profile, top, *profile.tops) as acc:
        public_key, secret_key = acc.keygen()
        assert acc.verify(public_key, b"m", acc.sign(secret_key, b"m"))
        assert starts(acc, top) == 0


@each_stand_in
def test_a_call_that_it_cannot_serve_names_the_missing_ip(open_with, profile, top):
    secret_key = profile.keys(profile.smallest).secret
    with open_with(profile, top) as acc:
        calls = {KEYGEN: acc.keygen, EXPAND: lambda: acc.expand_privkey(secret_key)}
        for role in set(calls) - set(profile.roles_of(top)):
            with pytest.raises(AcceleratorError, match=f"has no {profile.top(role)}; it has {top}"):
                calls[role]()


@each_stand_in
def test_threads_mix_every_kind_of_call_on_it(open_with, profile, top):
    others = [profile.top(role) for role in profile.roles if role not in profile.roles_of(top)]

    def work(number):
        message = bytes([number])
        pairs = [acc.keygen() for _ in range(2)]
        signatures = [acc.sign(secret_key, message) for _, secret_key in pairs]
        keys = [public_key for public_key, _ in pairs]
        return list(acc.verify_many(keys + keys[::-1], [message] * 4, signatures * 2))

    with open_with(profile, top, *others) as acc, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [[True, True, False, False]] * 8
        assert starts(acc, top) > 0
