// Unsigned division: restoring, one quotient bit a stage at the full latency. Division by zero
// gives a quotient of all ones and a remainder of a.
module pq_udiv #(
    parameter WIDTH   = 32,
    parameter LATENCY = WIDTH + 4  // at least 2
) (
    input  wire               clk,
    input  wire               ce,
    input  wire [  WIDTH-1:0] a,
    input  wire [  WIDTH-1:0] b,
    output wire [2*WIDTH-1:0] y     // {a % b, a / b}
);
  localparam STAGES = LATENCY <= WIDTH ? LATENCY - 1 : WIDTH;

  genvar s;
  generate
    for (s = 0; s <= STAGES; s = s + 1) begin : stage
      /* verilator lint_off UNUSEDSIGNAL */  // nothing follows the last stage
      reg [WIDTH-1:0] divisor;
      /* verilator lint_on UNUSEDSIGNAL */
      reg [WIDTH-1:0] remainder;
      reg [WIDTH-1:0] bits;  // the dividend leaves at the top as the quotient enters below

      if (s == 0) begin : operands
        always @(posedge clk)
          if (ce) begin
            divisor <= b;
            remainder <= 0;
            bits <= a;
          end
      end else begin : steps
        always @(posedge clk)
          if (ce) begin : divide
            integer step;
            reg [WIDTH-1:0] r, q;
            reg [WIDTH:0] trial;
            r = stage[s-1].remainder;
            q = stage[s-1].bits;
            for (step = (s - 1) * WIDTH / STAGES; step < s * WIDTH / STAGES; step = step + 1) begin
              // r has only `step` bits so far, so the shift loses nothing.
              r = r << 1;
              r[0] = q[WIDTH-1];
              trial = {1'b0, r} - {1'b0, stage[s-1].divisor};
              if (!trial[WIDTH]) r = trial[WIDTH-1:0] & ~({WIDTH{1'b1}} << (step + 1));
              q = q << 1;
              q[0] = !trial[WIDTH];
            end
            divisor <= stage[s-1].divisor;
            remainder <= r;
            bits <= q;
          end
      end
    end
  endgenerate

  pq_delay #(.WIDTH(2 * WIDTH), .CYCLES(LATENCY - STAGES - 1)) pad (
      .clk(clk), .ce(ce), .a({stage[STAGES].remainder, stage[STAGES].bits}), .y(y));
endmodule
