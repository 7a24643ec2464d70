// Delays a value by CYCLES enabled edges; a wire when CYCLES is 0.
module pq_delay #(
    parameter WIDTH  = 64,
    parameter CYCLES = 1
) (
    input  wire             clk,
    input  wire             ce,
    input  wire [WIDTH-1:0] a,
    output wire [WIDTH-1:0] y
);
  genvar i;
  generate
    if (CYCLES <= 0) begin : direct
      wire unused = &{clk, ce};
      assign y = a;
    end else begin : delayed
      for (i = 0; i < CYCLES; i = i + 1) begin : tap
        reg [WIDTH-1:0] value;
        if (i == 0) begin : first
          always @(posedge clk) if (ce) value <= a;
        end else begin : later
          always @(posedge clk) if (ce) value <= tap[i-1].value;
        end
      end
      assign y = tap[CYCLES-1].value;
    end
  endgenerate
endmodule
