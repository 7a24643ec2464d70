"""The openssl command in a test's folder, on the provider or on the default one alone."""

import contextlib
import os
import re
import shlex
import subprocess
from collections import Counter

from tests.packaging.support import UNSET, run

PREFERRED = "default_properties = ?provider=pqfpga"


def configuration(module, *, properties=PREFERRED, others="default = builtin", **settings):
    lines = "\n".join(f"{name} = {value}" for name, value in settings.items())
    return f"""
openssl_conf = init
extensions = none # or else OpenSSL 4's x509 takes these lines for extensions
[none]
[init]
providers = providers
alg_section = algorithms
[providers]
{others}
pqfpga = pqfpga
[builtin]
activate = 1
[algorithms]
{properties}
[pqfpga]
module = {module}
activate = 1
{lines}
"""


def work(keys=0, signatures=0, verifications=0):
    """The jobs of the IPs. Each signature is verified too."""
    return +Counter(keys=keys, signatures=signatures, verifications=signatures + verifications)


class Shell:
    def __init__(self, release, module, simulators, folder):
        self.program, self.module, self.folder = release / "bin/openssl", module, folder
        self.variables = {
            "OPENSSL_CONF": str(folder / "pqfpga.cnf"),
            "PQFPGA_COUNTS": str(folder / "counts"),
            "PQFPGA_SIMULATORS": str(simulators),
        }
        self.configure(backend="csim")

    def configure(self, **settings):
        (self.folder / "pqfpga.cnf").write_text(configuration(self.module, **settings))

    def counts(self):
        """Of each process that has loaded the module and ended, since this was last asked."""
        file = self.folder / "counts"
        lines = file.read_text().splitlines()
        file.unlink()
        pairs = (re.findall(r"(\w+)=(\d+)", line) for line in lines)
        return [Counter({name: int(number) for name, number in each}) for each in pairs]

    def jobs(self):
        total = sum(self.counts(), Counter())
        del total["starts"]
        return total

    def ours(self, command, jobs, status=0):
        """The IPs must have got exactly these `jobs`, unless that is None."""
        output = self.run(self.program, *shlex.split(command), status=status)
        if jobs is not None:
            assert self.jobs() == jobs, command
        return output

    def theirs(self, command, status=0):
        plain = {"OPENSSL_CONF": os.devnull}
        return run(
            self.program, *shlex.split(command), cwd=self.folder, variables=plain, status=status
        )

    def run(self, *command, status=0):
        return run(*command, cwd=self.folder, variables=self.variables, status=status)


@contextlib.contextmanager
def server(command, folder, variables):
    """Gives the process of an s_server that listens, and the line in which it says so."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            said = []
            for line in process.stdout:
                said.append(line)
                if line.startswith("ACCEPT"):
                    break
            assert said and said[-1].startswith("ACCEPT"), "".join(said)
            yield process, said[-1]
        finally:
            process.kill()


def make_certificates(shell, level=44):
    """By the default provider: ca, and from it server and client, each as .key and .crt."""
    common = f"req -x509 -newkey ML-DSA-{level} -noenc"
    shell.theirs(
        f"{common} -keyout ca.key -out ca.crt -subj /CN=ca -addext basicConstraints=CA:TRUE"
    )
    for name in ("server", "client"):
        files = f"-keyout {name}.key -out {name}.crt -CA ca.crt -CAkey ca.key"
        shell.theirs(f"{common} {files} -subj /CN={name}")
