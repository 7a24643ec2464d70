""" "auto" never puts a secret key on a simulator in silence."""

import warnings

import pytest

import pqfpga
from pqfpga import Accelerator, AcceleratorError, SimulatorWarning, backends, bench

pytestmark = pytest.mark.filterwarnings("error::pqfpga.SimulatorWarning")
SEED = bytes(range(32))


@pytest.fixture(autouse=True)
def device_tree(monkeypatch, tmp_path):
    """Absent, as on a PC, until a test writes it."""
    monkeypatch.setattr(backends, "on_pynq_system", lambda: False)
    monkeypatch.setattr(backends, "DEVICE_TREE", tmp_path / "compatible")
    return backends.DEVICE_TREE


@pytest.mark.parametrize(
    "names",
    [
        b"xlnx,zynqmp-zcu104-revC\0xlnx,zynqmp-zcu104\0xlnx,zynqmp\0",
        b"xlnx,zynqmp-smk-k26\0xlnx,zynqmp\0",
        b"maker,board\0xlnx,zynq-7000\0",
    ],
)
def test_on_a_zynq_without_pynq_it_is_an_error_that_says_how_to_go_on(device_tree, names):
    device_tree.write_bytes(names)
    assert pqfpga.default_backend() == "board"
    with pytest.raises(AcceleratorError, match=r"PYNQ's environment.*backend=\"csim\""):
        Accelerator("falcon-512")
    assert Accelerator("falcon-512", backend="csim").backend == "csim"


def test_another_arm_board_is_no_zynq(device_tree):
    device_tree.write_bytes(b"raspberrypi,4-model-b\0brcm,bcm2711\0")
    assert Accelerator("falcon-512").backend == pqfpga.default_backend() == "csim"


@pytest.mark.parametrize("scheme", ["falcon-512", "ml-dsa-44"])
@pytest.mark.parametrize(
    "use",
    [
        lambda acc, key: acc.keygen(),
        lambda acc, key: acc.expand_privkey(key),
        lambda acc, key: acc.sign(key, b""),
        lambda acc, key: acc.sign_many(key, [b""]),
    ],
    ids=["keygen", "expand_privkey", "sign", "sign_many"],
)
def test_a_secret_key_gets_one_warning_at_the_callers_line(accelerators, scheme, use):
    _, key = accelerators(scheme, "csim").keygen(seed=SEED)
    with Accelerator(scheme) as acc, warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        use(acc, key)
        use(acc, key)
        acc.sign(key, b"")
    assert [(w.category, w.filename, w.lineno) for w in seen] == [
        (SimulatorWarning, __file__, use.__code__.co_firstlineno)
    ]


def test_as_an_error_the_warning_stops_every_call():
    with Accelerator("ml-dsa-44") as acc:
        for _ in range(2):
            with pytest.raises(SimulatorWarning, match='backend="csim"'):
                acc.sign_known_answer(SEED, b"", seed=SEED)


def test_verifying_a_named_simulator_and_the_benchmark_get_no_warning():
    with Accelerator("ml-dsa-44", backend="csim") as named, Accelerator("ml-dsa-44") as auto:
        public_key, secret_key = named.keygen()
        assert auto.verify(public_key, b"", named.sign(secret_key, b""))
    assert bench.run("ml-dsa-44", operations=["sign"], count=1, batch=1).backend == "csim"
