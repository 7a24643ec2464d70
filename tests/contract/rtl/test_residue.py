"""What the RTL holds in the cycle in which it reports done. `pytest -s` prints what remains."""

from collections import Counter, defaultdict

from tabulate import tabulate

from tests.contract.rtl.residue import each_build, keccak_cores, residue, streams, variables
from tests.support.families import targets
from tests.support.figures import record


def table(found):
    """The most that any call left, by function."""
    most = defaultdict(Counter)
    for differing in found.values():
        bits = defaultdict(Counter)
        for storage, count in differing.items():
            column = "FIFOs" if streams([storage]) else "arrays" if storage.is_ram else "registers"
            bits[storage.function][column] += count
        for function, counts in bits.items():
            most[function] |= counts
    columns = ("arrays", "FIFOs", "registers")
    rows = [(function, *(most[function][c] for c in columns)) for function in sorted(most)]
    rows.append(("all", *(sum(counts[c] for counts in most.values()) for c in columns)))
    return tabulate(rows, ("bits that differ with the secret", *columns), intfmt=",")


@each_build(targets(secret=True, tuned=True))
def test_no_array_or_fifo_holds_a_secret_when_the_ip_is_done(target, parameter_set):
    found, working = residue(target, parameter_set)
    print(f"\n{target.name}, {parameter_set}, after: {'; '.join(found)}\n{table(found)}")
    assert working == set()
    secrecy = target.profile.secrecy[target.role]
    for name, differing in found.items():
        assert variables(target.profile, differing) == [], name
        assert streams(differing) <= secrecy.public_streams, name
        # A Keccak state can be run backwards, so a core that hashed a secret ends with other work.
        assert len(keccak_cores(differing)) <= secrecy.public_cores, name
    # The secret did get in, and C++ cannot reach the pipelines' registers.
    in_registers = [
        sum(bits for storage, bits in each.items() if not storage.is_ram) for each in found.values()
    ]
    assert max(in_registers) > 0
    record(f"{target.name}-{parameter_set}.register_bits", int(max(in_registers)))
