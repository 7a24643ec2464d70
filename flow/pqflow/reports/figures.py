"""What the tools report, in forms that do not depend on the tool or its release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pqplatform.boards import Resources


@dataclass(frozen=True)
class Loop:
    function: str  # for Vitis, the module that holds the loop
    label: str
    location: str | None
    pipelined: bool
    ii: int | None  # this and the depth are None unless the loop is pipelined
    depth: int | None


@dataclass(frozen=True)
class Module:
    name: str
    instances: int
    own: Resources | None  # Vitis reports no area without submodules
    total: Resources


@dataclass(frozen=True)
class Synthesis:
    top: str
    tool: str
    part: str
    area: Resources
    estimated_period_ns: float | None  # the summary text has none
    latency: int | None  # the worst case in cycles; None where it depends on the data
    loops: Sequence[Loop]
    modules: Sequence[Module]
    warnings: Sequence[str]


@dataclass(frozen=True)
class Cosimulation:
    """Cycles of a call, over all those that the bench makes. A failed run may have none."""

    tool: str
    passed: bool
    min: int | None
    mean: int | None
    max: int | None


@dataclass(frozen=True)
class Utilisation:
    tool: str
    part: str
    state: str  # how far the design had got, such as "Synthesized" or "Routed"
    area: Resources


@dataclass(frozen=True)
class Timing:
    tool: str
    met: bool
    setup_slack_ns: float
    hold_slack_ns: float
    failing_endpoints: int  # of setup, hold and pulse width together
    clocks_mhz: Mapping[str, float]


@dataclass(frozen=True)
class Power:
    """Vivado's estimate for the whole chip."""

    tool: str
    total_w: float
    dynamic_w: float
    static_w: float
    processor_w: float | None  # the processing system's share of the dynamic power
    confidence: str
