// Double-precision square root: non-restoring, two bits a stage at the full latency.
module pq_dsqrt #(
    parameter LATENCY = 31  // at least 17
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    output wire [63:0] y
);
  localparam STEPS = 54;  // 53 bits and a guard bit
  localparam STAGES = LATENCY < 31 ? LATENCY - 2 : 29;

  reg [63:0] a_1;

  always @(posedge clk) if (ce) a_1 <= a;

  // {nan, infinite, zero, sign, the root's biased exponent}
  function [14:0] classify(input [63:0] x);
    reg top, zero;
    begin
      top = &x[62:52];
      zero = x[62:52] == 0;
      classify = {
        (top && x[51:0] != 0) || (x[63] && !zero),
        top,
        zero,
        x[63],
        {1'b0, x[62:53]} + (x[52] ? 11'd512 : 11'd511)
      };
    end
  endfunction

  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      reg [14:0] tag;
      /* verilator lint_off UNUSEDSIGNAL */  // nothing follows the last stage
      reg [53:0] radicand;  // the bits not yet brought down
      reg [53:0] remainder;  // without its sign, which is the last root bit, inverted
      reg [53:0] root;
      /* verilator lint_on UNUSEDSIGNAL */

      task extract(input [53:0] x_in, input [53:0] r_in, input [53:0] q_in);
        integer step;
        reg [53:0] x, r, q;
        reg [55:0] mask, trial;
        begin
          x = x_in;
          r = r_in;
          q = q_in;
          for (step = s * STEPS / STAGES; step < (s + 1) * STEPS / STAGES; step = step + 1) begin
            // Subtracts 4q + 1 or adds 4q + 3. The result fits step + 3 bits, and the mask keeps
            // the adder that narrow.
            mask = ~({56{1'b1}} << (step + 3));
            trial = ({r, x[53:52]} & mask) + ({q ^ {54{step == 0 || q[0]}}, 2'b11} & mask);
            q = {q[52:0], !trial[step+2]};
            r = trial[53:0] & mask[54:1];
            x = x << 2;
          end
          radicand <= x;
          remainder <= r;
          root <= q;
        end
      endtask

      if (s == 0) begin : first
        // The bias is odd, so an even biased exponent leaves a factor of two under the root.
        always @(posedge clk)
          if (ce) begin
            tag <= classify(a_1);
            extract(a_1[52] ? {2'b01, a_1[51:0]} : {1'b1, a_1[51:0], 1'b0}, 54'd0, 54'd0);
          end
      end else begin : later
        always @(posedge clk)
          if (ce) begin
            tag <= stage[s-1].tag;
            extract(stage[s-1].radicand, stage[s-1].remainder, stage[s-1].root);
          end
      end
    end
  endgenerate

  wire [14:0] tag_out = stage[STAGES-1].tag;
  wire [52:0] root_out = stage[STAGES-1].root[52:0];

  // A root of a 53-bit number is never halfway between two others, so the guard bit decides.
  pq_dpack #(.LATENCY(LATENCY - STAGES - 1)) pack (
      .clk(clk), .ce(ce), .sign(tag_out[11]), .exponent({2'd0, tag_out[10:0]}),
      .fraction(root_out[52:1]), .round_up(root_out[0]),
      .nan(tag_out[14]), .infinite(tag_out[13]), .zero(tag_out[12]), .y(y));
endmodule
