"""What the tests of haetae_verify and haetae_keygen share: their devices, and the records."""

import re
from pathlib import Path

import pytest

from pqflow.build import native, tools
from pqflow.build.kernel import project_kernel
from pqflow.device import open_device
from pqfpga.kat.drbg import Drbg
from tests.haetae.profile import HAETAE
from tests.haetae.samples import Sample, official_file

each_mode = pytest.mark.parametrize("mode", HAETAE.schemes)


def device_fixture(top):
    """The C model, and the RTL without stalls and with them."""
    backends = [
        pytest.param(("csim", {}), id="csim"),
        pytest.param(("rtl", {}), id="rtl", marks=pytest.mark.slow),
        pytest.param(("rtl", {"stall_seed": 1}), id="stalls", marks=pytest.mark.full),
    ]

    @pytest.fixture(scope="module", params=backends)
    def device(request):
        backend, options = request.param
        with open_device(top, backend, progress=False, **options) as opened:
            yield opened

    return device


def named_check(top, source, check):
    """What a program beside this file prints for one of its checks."""
    path = Path(__file__).with_name(source)
    program = native.link([native.compile_object(project_kernel(top), path, progress=False)])
    return tools.Tool(program).run(check)


def published_records(shared, mode):
    text = official_file(shared, HAETAE.scheme(mode).name).read_text()
    records = []
    for part in text.split("count")[1:]:
        fields = dict(re.findall(r"(\w+) = (\w+)", part))
        seed, public, secret, message, signature = (
            bytes.fromhex(fields[name]) for name in ("seed", "pk", "sk", "msg", "sig")
        )
        drbg = Drbg(seed)
        key_seed, rnd, context = drbg.draw(32), drbg.draw(32), drbg.draw(drbg.draw(1)[0])
        records.append(Sample(key_seed, public, secret, message, context, rnd, signature))
    assert len(records) == 100
    return records
