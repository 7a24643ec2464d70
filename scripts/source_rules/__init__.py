"""The rules for kernel source in docs/internals/architecture.md, checked on clang's syntax tree.

The open flow accepts some code that Vitis refuses or miscompiles, and only this check sees it.
"""

from pqflow.build.kernel import Kernel
from source_rules import conversions, dataflow, interface, language
from source_rules.syntax import Unit, Violation

RULES = (*language.RULES, *conversions.RULES, *interface.RULES, *dataflow.RULES)


def violations(kernel: Kernel) -> list[Violation]:
    """What the kernel breaks, each once. One that does not compile raises FlowError."""
    unit = Unit(kernel)
    return sorted({violation for rule in RULES for violation in rule(unit)})
