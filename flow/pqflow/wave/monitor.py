"""The Verilog that hands a view's signals to sim/wave/tap.cpp, and their layout for the writer."""

from collections.abc import Iterator

from pqflow.compiler.verilog.text import declare, indent, when
from pqflow.wave.signals import Scope, View

_END_OF_MODULE = "\nendmodule\n"
# A call begins with the first write of a register after a reset or after done.
_CALL_COUNTER = """\
import "DPI-C" function longint unsigned pq_wave_call();
import "DPI-C" function void pq_wave_word(input longint unsigned value);
import "DPI-C" function void pq_wave_end_cycle();
reg wave_between_calls = 1'b1;
reg [63:0] wave_calls = 64'd0;
wire wave_begins = wave_between_calls & (s_axi_control_AWVALID | s_axi_control_WVALID);
wire [63:0] wave_call = wave_calls + 64'(wave_begins);
always @(posedge ap_clk) begin
  wave_between_calls <= rst | ap_done | (wave_between_calls & ~wave_begins);
  wave_calls <= rst ? 64'd0 : wave_call;
end"""


def with_monitor(verilog: str, view: View) -> str:
    """The monitor joins the top module, which is the first. It drives nothing of the design."""
    declarations = [f"{declare('reg', r.bits, r.name)};" for r in view.registers]
    steps = [f"{r.name} <= rst ? {r.bits}'d0 : {r.next};" for r in view.registers]
    words = [
        f"pq_wave_word(64'({{{signal.value}}} >> {low}));"
        for signal in view.root.walk()
        for low in range(0, signal.bits, 64)
    ]
    sampling = when("~rst & wave_call == pq_wave_call()", [*words, "pq_wave_end_cycle();"])
    lines = [*_CALL_COUNTER.splitlines(), *declarations]
    lines += ["always @(posedge ap_clk) begin", *indent(sampling + steps), "end"]
    return verilog.replace(_END_OF_MODULE, "\n".join(["", *indent(lines)]) + _END_OF_MODULE, 1)


def layout(top: str, view: View) -> str:
    """As sim/wave/fst_writer.cpp reads it."""
    return "\n".join([f"scope {top}", "clock clk", *_contents(view.root), "end", ""])


def _contents(scope: Scope) -> Iterator[str]:
    """In the order of Scope.walk."""
    yield from (f"signal {name} {signal.bits}" for name, signal in scope.signals.items())
    for name, inner in scope.scopes.items():
        yield from (f"scope {name}", *_contents(inner), "end")
