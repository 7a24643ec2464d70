// Double-precision division: non-restoring, two quotient bits a stage at the full latency.
module pq_ddiv #(
    parameter LATENCY = 31  // at least 17
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    input  wire [63:0] b,
    output wire [63:0] y
);
  // The significands' ratio lies in (1/2, 2): 53 bits, a guard bit, and perhaps a leading zero.
  localparam STEPS = 55;
  localparam STAGES = LATENCY < 31 ? LATENCY - 3 : 28;

  reg [63:0] a_1, b_1;
  reg [12:0] exponent;
  reg [51:0] fraction;
  reg sign, round_up, nan, infinite, zero;

  // {nan, infinite, zero, sign, difference of the exponents}
  function [15:0] classify(input [63:0] n, input [63:0] d);
    reg n_top, d_top, n_zero, d_zero;
    begin
      n_top = &n[62:52];
      d_top = &d[62:52];
      n_zero = n[62:52] == 0;
      d_zero = d[62:52] == 0;
      classify = {
        (n_top && (d_top || n[51:0] != 0)) || (d_top && d[51:0] != 0) || (n_zero && d_zero),
        n_top || d_zero,
        n_zero || d_top,
        n[63] ^ d[63],
        {1'b0, n[62:52]} - {1'b0, d[62:52]}
      };
    end
  endfunction

  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      reg [15:0] tag;
      /* verilator lint_off UNUSEDSIGNAL */  // nothing follows the last stage
      reg [51:0] divisor;
      reg [53:0] remainder;  // doubled, modulo 2^54; its sign is the last quotient bit, inverted
      /* verilator lint_on UNUSEDSIGNAL */
      reg [54:0] quotient;

      task divide(input [51:0] d, input [53:0] r_in, input [54:0] q_in);
        integer step;
        reg [53:0] r;
        reg [54:0] q;
        reg unused_carry_in;
        begin
          r = r_in;
          q = q_in;
          for (step = s * STEPS / STAGES; step < (s + 1) * STEPS / STAGES; step = step + 1) begin
            {r, unused_carry_in} = {r, 1'b1} + {{2'b01, d} ^ {54{q[0]}}, q[0]};
            q = {q[53:0], !r[53]};
            r = r << 1;
          end
          divisor <= d;
          remainder <= r;
          quotient <= q;
        end
      endtask

      if (s == 0) begin : first
        // The initial 1 makes the first step subtract, and leaves the quotient in the last one.
        always @(posedge clk)
          if (ce) begin
            tag <= classify(a_1, b_1);
            divide(b_1[51:0], {2'b01, a_1[51:0]}, 55'd1);
          end
      end else begin : later
        always @(posedge clk)
          if (ce) begin
            tag <= stage[s-1].tag;
            divide(stage[s-1].divisor, stage[s-1].remainder, stage[s-1].quotient);
          end
      end
    end
  endgenerate

  wire [15:0] tag_out = stage[STAGES-1].tag;
  wire [54:0] ratio = stage[STAGES-1].quotient;

  always @(posedge clk)
    if (ce) begin
      a_1 <= a;
      b_1 <= b;
      {nan, infinite, zero, sign} <= tag_out[15:12];
      exponent <= {tag_out[11], tag_out[11:0]} + (ratio[54] ? 13'd1023 : 13'd1022);
      // A ratio of 53-bit numbers is never halfway between two others, so the guard bit decides.
      {fraction, round_up} <= ratio[54] ? ratio[53:1] : ratio[52:0];
    end

  pq_dpack #(.LATENCY(LATENCY - STAGES - 2)) pack (
      .clk(clk), .ce(ce), .sign(sign), .exponent(exponent), .fraction(fraction),
      .round_up(round_up), .nan(nan), .infinite(infinite), .zero(zero), .y(y));
endmodule
