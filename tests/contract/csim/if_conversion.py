"""Rewrites LLVM IR so that it chooses values as the hardware does: both sides, then a multiplexer.

A C++ compiler makes jumps of many `?:`, `&&` and `if` that cost the hardware no time. Memcheck
would report them, and would lose track of the secret in the value chosen. What is left a jump here
is what can cost cycles: a loop's exit, or a way round a loop, a call, a store or arithmetic on
doubles.

The flow's parser cannot serve: it keeps only what hardware needs and cannot print IR again, and it
refuses the inline assembly of Valgrind's marks. So this reads labels, phis and branches, and passes
every other line through as text.
"""

import itertools
import re
from dataclasses import dataclass, field

_FREE = re.compile(
    r"\s*%\S+ = (add|sub|mul|shl|lshr|ashr|and|or|xor|icmp|select|trunc|zext|sext|bitcast|freeze"
    r"|fneg|load|getelementptr|extractvalue|insertvalue"
    r"|(tail )?call [^@]*@llvm\.(abs|[su]min|[su]max|fsh[lr]|bswap|usub\.sat)\.\w+\()"
)
_PHI = re.compile(r"\s*(%\S+) = phi (.+?) (\[ .* \])")
_BRANCH = re.compile(r"\s*br (?:i1 (\S+), label %(\S+), )?label %([^\s,]+)(, !dbg !\d+)?")

# x86 has no conditional move for doubles, and its code generator sees through a plain mask.
_SELECT_REAL = """
define internal double @select_real(i1 %first, double %a, double %b) {
  %mask = sext i1 %first to i64
  %opaque = call i64 asm "", "=r,0"(i64 %mask)
  %inverse = xor i64 %opaque, -1
  %a.bits = bitcast double %a to i64
  %b.bits = bitcast double %b to i64
  %a.part = and i64 %a.bits, %opaque
  %b.part = and i64 %b.bits, %inverse
  %bits = or i64 %a.part, %b.part
  %chosen = bitcast i64 %bits to double
  ret double %chosen
}
"""


@dataclass
class _Block:
    phis: list = field(default_factory=list)  # (name, type, {predecessor: value})
    body: list = field(default_factory=list)
    # {label: (condition, source location)}. Empty if the body ends in a `switch` or a `ret`.
    exits: dict = field(default_factory=dict)


class _Function:
    def __init__(self, text):
        self.blocks = {}
        self.names = (f"%converted.{number}" for number in itertools.count())
        for line in filter(None, text.splitlines()):
            if label := re.match(r"(\S+):", line):
                block = self.blocks[label[1]] = _Block()
            elif phi := _PHI.match(line):
                pairs = re.findall(r"\[ (.+?), %(\S+) \]", phi[3])
                block.phis.append((phi[1], phi[2], {source: value for value, source in pairs}))
            elif branch := _BRANCH.match(line):
                condition, taken, otherwise, location = branch.groups("")
                unless = "true"
                if condition:
                    block.exits[taken] = condition, location
                    unless = self.select(block, condition, "i1", "false", "true")
                block.exits[otherwise] = unless, location
            else:
                block.body.append(line)

    def select(self, block, condition, kind, first, second):
        name = next(self.names)
        block.body.append(f"  {name} = select i1 {condition}, {kind} {first}, {kind} {second}")
        return name

    def edges(self):
        """For each block, its predecessors and the label that lines() jumps from in each."""
        edges = {label: [] for label in self.blocks}
        for label, block in self.blocks.items():
            for way, target in enumerate(block.exits):
                edges[target].append((label, f"{label}.way{way}"))
            if not block.exits:
                for target in re.findall(r"label %([^\s,]+)", " ".join(block.body)):
                    edges[target].append((label, label))
        return edges

    def convert(self):
        # Innermost choices go first, and wide ones last. Memcheck cannot see that two ways of a
        # secret choice give the same result, so they must have met before anything public joins.
        while True:
            edges = reversed(self.edges().items())
            pairs = [(ways[0][0], label) for label, ways in edges if len(ways) == 1]
            if not any(self.absorb(*pair, most) for most in (1, 2, 3) for pair in pairs):
                return

    def absorb(self, head_label, label, most_exits):
        """Moves a block into its only predecessor, unless it could be costly and is not certain."""
        head, block = self.blocks[head_label], self.blocks[label]
        free = len(head.exits) == 1 or all(map(_FREE.match, block.body))
        exit_count = len({*head.exits, *block.exits} - {label})
        if not (head.exits and block.exits and free and exit_count <= most_exits):
            return False
        entered, entry_location = head.exits.pop(label)
        for name, kind, values in block.phis:
            head.body.append(f"  {name} = freeze {kind} {values[head_label]}")
        head.body += block.body
        for target, (condition, location) in block.exits.items():
            for _, kind, values in self.blocks[target].phis:
                value = values.pop(label)
                if target in head.exits and value != values[head_label]:
                    value = self.select(head, entered, kind, value, values[head_label])
                values[head_label] = value
            directly = head.exits[target][0] if target in head.exits else "false"
            only = exit_count == 1
            reached = "true" if only else self.select(head, entered, "i1", condition, directly)
            head.exits[target] = reached, location if len(block.exits) > 1 else entry_location
        del self.blocks[label]
        return True

    def lines(self):
        edges = self.edges()
        for label, block in self.blocks.items():
            yield f"{label}:"
            for name, kind, values in block.phis:
                pairs = ", ".join(f"[ {values[source]}, %{way} ]" for source, way in edges[label])
                yield f"  {name} = phi {kind} {pairs}"
            yield from block.body
            if block.exits:
                yield f"  br label %{label}.way0"
            for way, (target, (condition, location)) in enumerate(block.exits.items()):
                yield f"{label}.way{way}:"
                if way + 1 < len(block.exits):
                    onward = f"{label}.way{way + 1}"
                    yield f"  br i1 {condition}, label %{target}, label %{onward}{location}"
                else:
                    yield f"  br label %{target}"


def if_convert(ir):
    """`ir` is from clang with -fno-discard-value-names, -fno-exceptions and line tables only."""

    def convert(match):
        # Numbered values would have to stay in order.
        header, body = (
            re.sub(r"(%|^)(\d+)\b", r"\1v\2", part, flags=re.M) for part in match.groups()
        )
        function = _Function(body)
        function.convert()
        return "\n".join([header, *function.lines(), "}"])

    ir = re.sub(r"^(define [^\n]*\{)\n(.*?)^\}", convert, ir, flags=re.M | re.S)
    real_choice = r"select i1 (\S+), (double \S+), (double [^\s,]+)"
    return re.sub(real_choice, r"call double @select_real(i1 \1, \2, \3)", ir) + _SELECT_REAL
