// The low Y_WIDTH bits of a signed product. As in the Verilog that Vitis writes, the registers
// follow the multiplier, and synthesis is left to move them into the DSP blocks.
module pq_mul #(
    parameter A_WIDTH = 27,
    parameter B_WIDTH = 18,
    parameter Y_WIDTH = 45,
    parameter LATENCY = 3    // at least 1; at 1 the operands are not registered
) (
    input  wire               clk,
    input  wire               ce,
    input  wire [A_WIDTH-1:0] a,
    input  wire [B_WIDTH-1:0] b,
    output wire [Y_WIDTH-1:0] y
);
  // Operand bits above the result's width cannot reach it.
  localparam A_USED = A_WIDTH < Y_WIDTH ? A_WIDTH : Y_WIDTH;
  localparam B_USED = B_WIDTH < Y_WIDTH ? B_WIDTH : Y_WIDTH;
  localparam INPUT_STAGES = LATENCY > 1 ? 1 : 0;

  wire signed [A_USED-1:0] a_1;
  wire signed [B_USED-1:0] b_1;
  reg signed [Y_WIDTH-1:0] product;
  wire unused = &{a, b};

  pq_delay #(.WIDTH(A_USED), .CYCLES(INPUT_STAGES)) hold_a (
      .clk(clk), .ce(ce), .a(a[A_USED-1:0]), .y(a_1));
  pq_delay #(.WIDTH(B_USED), .CYCLES(INPUT_STAGES)) hold_b (
      .clk(clk), .ce(ce), .a(b[B_USED-1:0]), .y(b_1));

  always @(posedge clk) if (ce) product <= a_1 * b_1;

  pq_delay #(.WIDTH(Y_WIDTH), .CYCLES(LATENCY - INPUT_STAGES - 1)) pad (
      .clk(clk), .ce(ce), .a(product), .y(y));
endmodule
