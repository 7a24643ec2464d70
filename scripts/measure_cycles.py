"""Print a Markdown table of RTL cycles per operation and degree, over NIST's first seeds.

Each seed gives a key pair, which is expanded, signs a 33-byte message in the padded format, and
verifies it. The first key of a degree also signs and verifies one batch. With .rsp files their keys
are used, and none is generated. All randomness is seeded, so the figures repeat.
"""

import argparse
import random
import statistics
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest import mock

from tqdm import tqdm

from pqfpga import Accelerator, AcceleratorError, schemes
from pqfpga.falcon.params import PARAMETER_SETS
from pqfpga.kat import falcon, rsp, runner

MESSAGE_BYTES = 33
NIST_SEEDS = 20

# Cycles by operation: one entry a run, or for a batch its cycles divided by its size.
Samples = dict[str, list[float]]


def cycles(accelerator: Accelerator) -> int:
    if accelerator.last_cycles is None:
        raise AcceleratorError(f"{accelerator.backend} does not count cycles")
    return accelerator.last_cycles


def measure_key(accelerator: Accelerator, record: rsp.Record, messages: list[bytes]) -> list[float]:
    """Cycles to expand the key, and per message to sign and to verify in one batch."""
    with accelerator.expand_privkey(record.sk) as key:
        expanding = cycles(accelerator)
        signatures = accelerator.sign_many(key, messages)
    signing = cycles(accelerator)
    if not all(accelerator.verify_many(record.pk, messages, signatures)):
        raise AcceleratorError(f"a signature under the key of record {record.count} is invalid")
    return [expanding, signing / len(messages), cycles(accelerator) / len(messages)]


def measure(scheme: str, records: list[rsp.Record], batch: int, seed: int) -> Samples:
    generator = random.Random(seed)
    samples: Samples = defaultdict(list)
    keyed = []
    # The driver rightly has no way to seed a batch, so stand in for the operating system.
    with (
        mock.patch("os.urandom", generator.randbytes),
        Accelerator(scheme, backend="rtl") as accelerator,
    ):
        for record in tqdm(records, scheme, unit="key", delay=1, leave=False, disable=None):
            if not record.sk:
                pk, sk = accelerator.keygen(seed=falcon.randomness(record.seed).keygen_seed)
                samples["keygen"].append(cycles(accelerator))
                record = replace(record, pk=pk, sk=sk)
            keyed.append(record)
            figures = measure_key(accelerator, record, [generator.randbytes(MESSAGE_BYTES)])
            for name, figure in zip(("expand_privkey", "sign", "verify"), figures, strict=True):
                samples[name].append(figure)
        messages = [generator.randbytes(MESSAGE_BYTES) for _ in range(batch)]
        _, signing, verifying = measure_key(accelerator, keyed[0], messages)
    samples[f"sign, per item in a batch of {batch}"].append(signing)
    samples[f"verify, per item in a batch of {batch}"].append(verifying)
    return samples


def table(measured: dict[str, Samples]) -> str:
    lines = [
        "| scheme | operation | runs | mean | min | max |",
        "| --- | --- | ---: | ---: | ---: | ---: |",
    ]
    for scheme, samples in measured.items():
        for operation, values in samples.items():
            figures = (len(values), statistics.fmean(values), min(values), max(values))
            cells = [scheme, operation, *(f"{figure:,.0f}" for figure in figures)]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE.rsp")
    parser.add_argument(
        "--count",
        type=positive,
        help=f"keys of each degree (default: {NIST_SEEDS}, or all in the files)",
    )
    parser.add_argument("--batch", type=positive, default=64, help="batch size (default: 64)")
    parser.add_argument("--seed", type=int, default=0, help="of messages, nonces and signing seeds")
    options = parser.parse_args()
    try:
        records = defaultdict(list)
        for path in options.files:
            for record in rsp.read(path):
                records[schemes.detect(record.pk).name].append(record)
        if not options.files:
            seeds = runner.nist_records()[: options.count or NIST_SEEDS]
            records.update(dict.fromkeys(PARAMETER_SETS, seeds))
        measured = {
            scheme: measure(scheme, records[scheme][: options.count], options.batch, options.seed)
            for scheme in schemes.SCHEMES
            if scheme in records
        }
    except (OSError, ValueError, AcceleratorError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(table(measured))
    print("\nCycles in Verilator, start to done, at the operator latencies assumed for 250 MHz.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
