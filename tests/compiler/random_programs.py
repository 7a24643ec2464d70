"""Seeded programs in the compiler's subset, free of undefined behaviour.

Each has the top `program(in, out, n)`, which reads WORDS words and writes CASES * WORDS.
"""

import random
from dataclasses import dataclass, field, replace

WORDS = 16
CASES = 4
TYPES = ["bool", *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64))]
LAYOUTS = [
    "",
    "",
    "array_partition variable={} type=complete dim=0",
    "array_partition variable={} type=cyclic factor=2",
    "array_partition variable={} type=cyclic factor=4",
    "array_partition variable={} type=block factor=2",
    "bind_storage variable={} type=ram_1p",
    "bind_storage variable={} type=ram_s2p impl=lutram",
]
PREAMBLE = """\
#include <hls_stream.h>
#include <math.h>
#include <stdint.h>
struct Pair { int16_t a; uint32_t b; };
union Pun { double real; uint64_t bits; };
static uint64_t bits_of(double real) { Pun pun; pun.real = real; return pun.bits; }
"""


@dataclass
class Scope:
    scalars: list = field(default_factory=list)  # may be assigned
    counters: list = field(default_factory=list)
    arrays: list = field(default_factory=list)  # of 8 elements: patterns with {} for the index
    depth: int = 0
    in_pipeline: bool = False
    in_loop: bool = False
    may_return: bool = False


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.functions = []
        self.helpers = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def index(self, scope):
        if scope.counters and self.random.random() < 0.6:
            counter = self.pick(*scope.counters)
            return self.pick(counter, counter, f"({counter} + 1) & 7", f"(2 * {counter} + 1) & 7")
        return self.pick(str(self.random.randrange(8)), f"{self.expression(scope, 1)} & 7")

    def element(self, scope):
        return self.pick(*scope.arrays).format(self.index(scope))

    def leaf(self, scope):
        kind = self.random.random()
        if kind < 0.15:
            return f"{self.random.getrandbits(self.pick(1, 3, 8, 16, 33, 64))}ull"
        if kind < 0.3 and scope.arrays:
            return self.element(scope)
        if kind < 0.35:
            return f"TABLE[{self.index(scope)}]"
        return self.pick(*scope.scalars, *scope.counters)

    def real(self, scope, budget):
        if budget <= 0:
            return f"double(int16_t({self.expression(scope, 0)}))"
        a, b = self.real(scope, budget - 1), self.real(scope, 0)
        forms = [f"({a} + {b})", f"({a} - {b} * 0.37)", f"({a} * {b})", f"(-{a})"]
        return self.pick(*forms, *forms, f"({a} / (fabs({b}) + 1.5))", f"sqrt(fabs({a}))")

    def expression(self, scope, budget=3):
        """Of any integer type."""
        if budget <= 0 or self.random.random() < 0.15:
            return self.leaf(scope)
        if self.random.random() < 0.02:
            x, y = self.real(scope, 2), self.real(scope, 0)
            test = self.pick("<", "<=", ">", "==", "!=")
            return self.pick(f"bits_of({x})", f"int64_t({x})", f"({x} {test} {y})")
        a, b = self.expression(scope, budget - 1), self.expression(scope, budget - 1)
        bits = self.pick(32, 64)
        unsigned, any_type = f"uint{bits}_t", self.pick(*TYPES)
        either = self.pick(unsigned, f"int{bits}_t")
        amount = self.pick(str(self.random.randrange(bits)), f"({b} & {bits - 1})")
        if self.random.random() < 0.03:
            return f"(int32_t(int16_t({a})) {self.pick('/', '%')} (int8_t({b}) | 1))"
        return self.pick(
            f"({unsigned}({a}) {self.pick('+', '-')} {unsigned}({b}))",
            f"(int16_t({a}) {self.pick('+', '-', '*')} uint8_t({b}))",
            f"({unsigned}({a}) * {self.pick(f'{unsigned}({b})', '3u', '7u', '12289u', '~0u')})",
            f"({a} {self.pick('&', '|', '^')} {b})",
            f"({a} & {(1 << self.random.randrange(1, 20)) - 1})",
            f"({unsigned}({a}) << {amount})",
            f"({either}({a}) >> {amount})",
            f"({any_type}({a}) {self.pick('<', '<=', '>', '>=', '==', '!=')} {any_type}({b}))",
            f"({self.condition(scope, budget - 1)} ? {a} : {b})",
            f"{any_type}({self.pick('~', '')}{a})",
        )

    def condition(self, scope, budget=2):
        a, b = (self.expression(scope, budget - 1) for _ in range(2))
        bit = f"({a} >> {self.random.randrange(3)} & 1)"
        return self.pick(
            bit, bit, f"({a} < {b})", f"({bit} && ({b} & 2))", f"({bit} || !({b} & 3))"
        )

    def block(self, scope, most=3):
        inner = replace(scope, depth=scope.depth + 1, scalars=list(scope.scalars))
        return "".join(self.statement(inner) for _ in range(self.random.randint(1, most)))

    def assignment(self, scope):
        target = self.pick(*scope.scalars)
        if scope.arrays and self.random.random() < 0.45:
            target = self.element(scope)
        value = self.expression(scope)
        return self.pick(f"{target} = {value};\n", f"{target} ^= {value};\n")

    def loop(self, scope):
        i = self.name("i")
        pragma = self.pick("", "pipeline", "pipeline", "pipeline II=3", "unroll", "unroll factor=2")
        end = self.pick(
            str(self.random.randint(1, 8)), f"uint32_t({self.expression(scope, 1)} & 7)"
        )
        if scope.in_pipeline or pragma == "unroll":
            pragma, end = "unroll", str(self.random.randint(1, 3))
        pipelined = scope.in_pipeline or "pipeline" in pragma
        inner = replace(scope, counters=[*scope.counters, i], in_loop=True, in_pipeline=pipelined)
        body = (f"#pragma HLS {pragma}\n" if pragma else "") + self.block(inner)
        limit, step = f"const uint32_t {i}_end = {end};", self.pick(1, 1, 2)
        if pragma != "unroll" and self.random.random() < 0.2:
            return f"{{ {limit} uint32_t {i} = 0; do {{\n{body}}} while (++{i} < {i}_end); }}\n"
        counter = f"{self.pick('uint32_t', 'uint32_t', 'uint8_t', 'int32_t')} {i} = 0"
        return f"{{ {limit} for ({counter}; {i} < {i}_end; {i} += {step}) {{\n{body}}} }}\n"

    def statement(self, scope):
        kind = self.random.random() if scope.depth < 3 else 0.5 * self.random.random()
        if kind < 0.35:
            return self.assignment(scope)
        if kind < 0.43:
            name = self.name("t")
            text = f"{self.pick(*TYPES)} {name} = {self.expression(scope)};\n"
            scope.scalars.append(name)
            return text
        if kind < 0.5:
            jumps = ["break", "continue"] * scope.in_loop + ["return x"] * scope.may_return
            if not jumps:
                return self.assignment(scope)
            test = f"{self.condition(scope)} && {self.condition(scope)}"
            return f"if ({test}) {{ {self.assignment(scope)}{self.pick(*jumps)}; }}\n"
        if kind < 0.65:
            other = self.pick("", f"else {{\n{self.block(scope)}}}\n")
            return f"if ({self.condition(scope)}) {{\n{self.block(scope)}}}\n{other}"
        if kind < 0.69:
            cases = "".join(
                f"{label}: {{\n{self.block(scope, 1)}}} {self.pick('break;', 'break;', '')}\n"
                for label in ("case 0", "case 2: case 1", "default")
            )
            return f"switch ({self.expression(scope, 1)} & 3) {{\n{cases}}}\n"
        if kind < 0.77 and self.helpers and not scope.in_pipeline and not scope.may_return:
            arguments = f"{self.expression(scope, 2)}, shared, {self.pick('x', 'y')}"
            return f"z = {self.pick(*self.helpers)}({arguments});\n"
        return self.loop(scope)

    def helper(self):
        name, result = self.name("helper"), self.pick("bool", "int16_t", "uint64_t")
        pragma = self.pick("", "#pragma HLS inline\n", "#pragma HLS inline off\n")
        scope = Scope(["x", "y"], arrays=["shared[{}]"], depth=1, may_return=True)
        self.functions.append(
            f"static {result} {name}(uint64_t x, uint32_t shared[8], uint64_t &y) {{\n"
            f"{pragma}{self.block(scope, 4)}return x + y;\n}}\n"
        )
        self.helpers.append(name)

    def case(self):
        """A dataflow process: it computes on the words of one stream, and reports on another."""
        name = self.name("process")
        scalars = ["x", "y", "z", "p", "q", "r"]
        arrays = ["shared[{}]", "local[{}]", "pairs[{}].a", "pairs[{}].b", "grid[z & 1][{}]"]
        layouts = [
            self.pick(*LAYOUTS).format(array) for array in ("shared", "local", "pairs", "grid")
        ]
        pragmas = "".join(f"#pragma HLS {layout}\n" for layout in layouts if layout)
        body = "".join(self.block(Scope(scalars, arrays=arrays), 2) for _ in range(3))
        self.functions.append(f"""\
static void {name}(hls::stream<uint64_t> &in, hls::stream<uint64_t> &out, uint32_t n) {{
uint32_t shared[8]; {self.pick(*TYPES)} local[8]; Pair pairs[8]; int8_t grid[2][8];
{pragmas}static uint16_t calls = 5;
uint64_t x = n, y = calls++, z = 0;
for (int i = 0; i < 8; i++) {{
#pragma HLS pipeline II={self.pick(2, 4)}
const uint64_t a = in.read(), b = in.read();
shared[i] = a; local[i] = a >> 32; pairs[i] = {{int16_t(b), uint32_t(b >> 16)}};
grid[0][i] = b >> 48; grid[1][i] = b >> 56; x ^= a; y += b; z = z * 3 + (a >> 7);
}}
{self.pick(*TYPES)} p = x; {self.pick(*TYPES)} q = y; {self.pick(*TYPES)} r = {self.pick("0", "z")};
{body}for (int i = 0; i < 8; i++) {{
const uint64_t scalars[8] = {{x, y, z, uint64_t(p), uint64_t(q), uint64_t(r), calls, n}};
out.write(scalars[i] ^ uint64_t(local[i]) * 5 ^ uint64_t(shared[i]) << 32);
const uint64_t column = grid[0][i] ^ grid[1][i];
out.write(uint16_t(pairs[i].a) | uint64_t(pairs[i].b) << 16 | column << 48);
}}
}}
""")
        return name

    def program(self):
        table = ", ".join(str(self.random.randint(-300, 300)) for _ in range(8))
        for _ in range(3):
            self.helper()
        cases = [self.case() for _ in range(CASES)]
        calls = "".join(f"{name}(to[{k}], from[{k}], n);\n" for k, name in enumerate(cases))
        return f"""{PREAMBLE}static const int16_t TABLE[8] = {{{table}}};
{"".join(self.functions)}
static void scatter(const uint64_t *in, hls::stream<uint64_t> to[{CASES}]) {{
for (int i = 0; i < {WORDS}; i++) {{
#pragma HLS pipeline
const uint64_t word = in[i];
for (int k = 0; k < {CASES}; k++) to[k].write(word);
}}
}}
static void gather(hls::stream<uint64_t> from[{CASES}], uint64_t *out) {{
for (int i = 0; i < {CASES * WORDS}; i++) {{
#pragma HLS pipeline
out[i] = from[i / {WORDS}].read();
}}
}}
void program(const uint64_t *in, uint64_t *out, uint32_t n) {{
#pragma HLS dataflow
hls::stream<uint64_t> to[{CASES}], from[{CASES}];
scatter(in, to);
{calls}gather(from, out);
}}
"""


def generate(seed):
    return Generator(seed).program()
