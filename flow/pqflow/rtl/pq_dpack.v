// The last stage of a double operator: rounds, flushes, saturates and encodes.
module pq_dpack #(
    parameter LATENCY = 1
) (
    input  wire        clk,
    input  wire        ce,
    input  wire        sign,
    input  wire [12:0] exponent,  // biased, two's complement, before rounding
    input  wire [51:0] fraction,
    input  wire        round_up,
    input  wire        nan,       // overrides infinite
    input  wire        infinite,  // overrides zero
    input  wire        zero,
    output wire [63:0] y
);
  reg        sign_out;
  reg [10:0] exponent_out;
  reg [51:0] fraction_out;

  // No decision waits for the rounding carry. From exponent 2046 the carry itself gives infinity.
  // From exponent 0 it gives the least normal number, whose fraction is zero like a flushed one's.
  always @(posedge clk)
    if (ce) begin : encode
      reg [62:0] rounded;
      reg vanishes, saturates;
      rounded   = {exponent[10:0], fraction} + {62'd0, round_up};
      vanishes  = zero || exponent[12];
      saturates = nan || infinite || (!vanishes && (exponent[11] || &exponent[10:0]));

      sign_out <= sign && !nan;
      exponent_out <= saturates ? 11'h7ff : vanishes ? 11'd0 : rounded[62:52];
      fraction_out <= saturates || vanishes || exponent[10:0] == 0 ? {nan, 51'd0} : rounded[51:0];
    end

  pq_delay #(.WIDTH(64), .CYCLES(LATENCY - 1)) pad (
      .clk(clk), .ce(ce), .a({sign_out, exponent_out, fraction_out}), .y(y));
endmodule
