// Converts a signed 64-bit integer to a double. Stages are written as in pq_dadd.v.
module pq_sitod #(
    parameter LATENCY = 6  // at least 3
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    output wire [63:0] y
);
  localparam HAS_2 = LATENCY >= 5;
  localparam HAS_3 = LATENCY >= 4;
  localparam HAS_4 = LATENCY >= 6;

  reg [63:0] a_1, magnitude_2, magnitude_3, magnitude_4;
  reg sign_2, sign_3, sign_4, sign_5, round_up_5, zero_5;
  reg [1:0] shift_3;
  reg [3:0] shift_4;
  reg [10:0] exponent_5;
  reg [51:0] fraction_5;

  task take_magnitude;
    reg [63:0] m;
    begin
      m = (a_1 ^ {64{a_1[63]}}) + {63'd0, a_1[63]};
      if (HAS_2) begin
        sign_2 <= a_1[63];
        magnitude_2 <= m;
      end else normalise_by_16(a_1[63], m);
    end
  endtask

  task normalise_by_16(input sign, input [63:0] m);
    reg [1:0] step;
    begin
      step = m[63:48] != 0 ? 2'd0 : m[47:32] != 0 ? 2'd1 : m[31:16] != 0 ? 2'd2 : 2'd3;
      if (HAS_3) begin
        sign_3 <= sign;
        magnitude_3 <= m << {step, 4'd0};
        shift_3 <= step;
      end else normalise_by_4(sign, m << {step, 4'd0}, step);
    end
  endtask

  task normalise_by_4(input sign, input [63:0] m, input [1:0] shift);
    reg [1:0] step;
    begin
      step = m[63:60] != 0 ? 2'd0 : m[59:56] != 0 ? 2'd1 : m[55:52] != 0 ? 2'd2 : 2'd3;
      if (HAS_4) begin
        sign_4 <= sign;
        magnitude_4 <= m << {step, 2'd0};
        shift_4 <= {shift, step};
      end else normalise_by_1(sign, m << {step, 2'd0}, {shift, step});
    end
  endtask

  task normalise_by_1(input sign, input [63:0] m, input [3:0] shift);
    reg [1:0] step;
    reg [62:0] shifted;
    begin
      step = m[63] ? 2'd0 : m[62] ? 2'd1 : m[61] ? 2'd2 : 2'd3;
      shifted = m[62:0] << step;
      sign_5 <= sign;
      zero_5 <= m[63:60] == 0;
      exponent_5 <= 11'd1023 + {5'd0, ~{shift, step}};
      fraction_5 <= shifted[62:11];
      round_up_5 <= shifted[10] && (shifted[11] || shifted[9:0] != 0);
    end
  endtask

  always @(posedge clk)
    if (ce) begin
      if (HAS_4) normalise_by_1(sign_4, magnitude_4, shift_4);
      if (HAS_3) normalise_by_4(sign_3, magnitude_3, shift_3);
      if (HAS_2) normalise_by_16(sign_2, magnitude_2);
      take_magnitude;
      a_1 <= a;
    end

  pq_dpack #(.LATENCY(LATENCY > 6 ? LATENCY - 5 : 1)) pack (
      .clk(clk), .ce(ce), .sign(sign_5), .exponent({2'd0, exponent_5}), .fraction(fraction_5),
      .round_up(round_up_5), .nan(1'b0), .infinite(1'b0), .zero(zero_5), .y(y));
endmodule
