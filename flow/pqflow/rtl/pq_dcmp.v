// Compares two doubles. Exactly one bit of y is set. Subnormal numbers equal zero.
module pq_dcmp #(
    parameter LATENCY = 2  // at least 2
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    input  wire [63:0] b,
    output wire [ 3:0] y     // {unordered, a < b, a > b, a == b}
);
  localparam [3:0] UNORDERED = 4'b1000, LESS = 4'b0100, GREATER = 4'b0010, EQUAL = 4'b0001;

  reg [63:0] a_1, b_1;
  reg [3:0] verdict;

  function is_nan(input [62:0] magnitude);
    is_nan = &magnitude[62:52] && magnitude[51:0] != 0;
  endfunction

  always @(posedge clk)
    if (ce) begin
      if (is_nan(a_1[62:0]) || is_nan(b_1[62:0])) verdict <= UNORDERED;
      else if (a_1 == b_1 || (a_1[62:52] == 0 && b_1[62:52] == 0)) verdict <= EQUAL;
      // The operand that is further from zero decides by its sign.
      else if (a_1[62:0] < b_1[62:0]) verdict <= b_1[63] ? GREATER : LESS;
      else verdict <= a_1[63] ? LESS : GREATER;
      a_1 <= a;
      b_1 <= b;
    end

  pq_delay #(.WIDTH(4), .CYCLES(LATENCY - 2)) pad (.clk(clk), .ce(ce), .a(verdict), .y(y));
endmodule
