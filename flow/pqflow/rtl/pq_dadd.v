// Double-precision addition.
//
// A name ending in _N is a register of stage N. Each task is the logic before one stage; where a
// short LATENCY drops that stage, the task calls the next one instead of storing its results.
module pq_dadd #(
    parameter LATENCY = 8  // at least 5
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    input  wire [63:0] b,
    output wire [63:0] y
);
  localparam HAS_3 = LATENCY >= 6;
  localparam HAS_5 = LATENCY >= 8;
  localparam HAS_6 = LATENCY >= 7;

  // A "tag" is {nan, infinite, sign, exponent} of the larger operand. A "sum" is a carry bit, 53
  // bits of significand, and guard, round and sticky bits.
  reg [63:0] a_1, b_1;
  reg [13:0] tag_2, tag_3, tag_4, tag_5, tag_6;
  reg [51:0] larger_2, larger_3, smaller_2;
  reg [5:0] distance_2;
  reg negligible_2, subtract_2, subtract_3;
  reg [55:0] addend_3;
  reg [56:0] sum_4, sum_5, sum_6;
  reg [1:0] shift_5;
  reg [3:0] shift_6;
  reg [12:0] exponent_7;
  reg [51:0] fraction_7;
  reg sign_7, round_up_7, nan_7, infinite_7, zero_7;

  task order;
    reg swap, subtract, a_top, b_top, a_zero, b_zero, nan, sign;
    reg [10:0] high, low, distance;
    begin
      swap = a_1[62:0] < b_1[62:0];
      subtract = a_1[63] != b_1[63];
      a_top = &a_1[62:52];
      b_top = &b_1[62:52];
      a_zero = a_1[62:52] == 0;
      b_zero = b_1[62:52] == 0;
      nan = (a_top && a_1[51:0] != 0) || (b_top && b_1[51:0] != 0) || (a_top && b_top && subtract);
      // Zeros of opposite sign add up to +0.
      sign = (swap ? b_1[63] : a_1[63]) && !(a_zero && b_zero && subtract);
      // The exponents are ordered on their own, so that the distance does not wait for `swap`.
      high = a_1[62:52] < b_1[62:52] ? b_1[62:52] : a_1[62:52];
      low = a_1[62:52] < b_1[62:52] ? a_1[62:52] : b_1[62:52];
      distance = high - low;

      tag_2 <= {nan, a_top || b_top, sign, high};
      larger_2 <= swap ? b_1[51:0] : a_1[51:0];
      smaller_2 <= swap ? a_1[51:0] : b_1[51:0];
      distance_2 <= distance[5:0];
      // From 64 places down, an operand is far below half a unit of the result's last place.
      negligible_2 <= a_zero || b_zero || distance[10:6] != 0;
      subtract_2 <= subtract;
    end
  endtask

  // Three four-way steps, each one LUT a bit. What a step drops is gathered into the sticky bit.
  task align;
    reg [54:0] by_16, by_4, by_1;
    reg [55:0] addend;
    reg sticky;
    begin
      by_16 = {1'b1, smaller_2, 2'd0} >> {distance_2[5:4], 4'd0};
      by_4 = by_16 >> {distance_2[3:2], 2'd0};
      by_1 = by_4 >> distance_2[1:0];
      sticky = (distance_2[5:4] >= 1 && smaller_2[13:0] != 0)
            || (distance_2[5:4] >= 2 && smaller_2[29:14] != 0)
            || (distance_2[5:4] == 3 && smaller_2[45:30] != 0)
            || (by_16[11:0] & ~(12'hfff << {distance_2[3:2], 2'd0})) != 0
            || (by_4[2:0] & ~(3'h7 << distance_2[1:0])) != 0;
      addend = negligible_2 ? 56'd0 : {by_1, sticky};
      if (HAS_3) begin
        tag_3 <= tag_2;
        larger_3 <= larger_2;
        addend_3 <= addend;
        subtract_3 <= subtract_2;
      end else add(tag_2, larger_2, addend, subtract_2);
    end
  endtask

  task add(input [13:0] tag, input [51:0] larger, input [55:0] addend, input subtract);
    reg unused_carry_in;
    reg [56:0] sum;
    begin
      // The extra low bit carries the 1 of the two's complement into the one carry chain.
      {sum, unused_carry_in} = {2'b01, larger, 3'd0, subtract}
                             + {{1'b0, addend} ^ {57{subtract}}, 1'b1};
      tag_4 <= tag;
      sum_4 <= sum;
    end
  endtask

  task normalise_by_16;
    reg [1:0] step;
    reg [56:0] shifted;
    begin
      step = sum_4[56:41] != 0 ? 2'd0 : sum_4[40:25] != 0 ? 2'd1 : sum_4[24:9] != 0 ? 2'd2 : 2'd3;
      shifted = sum_4 << {step, 4'd0};
      if (HAS_5) begin
        tag_5 <= tag_4;
        sum_5 <= shifted;
        shift_5 <= step;
      end else normalise_by_4(tag_4, shifted, step);
    end
  endtask

  task normalise_by_4(input [13:0] tag, input [56:0] sum, input [1:0] shift);
    reg [1:0] step;
    reg [56:0] shifted;
    begin
      step = sum[56:53] != 0 ? 2'd0 : sum[52:49] != 0 ? 2'd1 : sum[48:45] != 0 ? 2'd2 : 2'd3;
      shifted = sum << {step, 2'd0};
      if (HAS_6) begin
        tag_6 <= tag;
        sum_6 <= shifted;
        shift_6 <= {shift, step};
      end else normalise_by_1(tag, shifted, {shift, step});
    end
  endtask

  task normalise_by_1(input [13:0] tag, input [56:0] sum, input [3:0] shift);
    reg [1:0] step;
    reg [55:0] shifted;
    reg cancelled;
    begin
      step = sum[56] ? 2'd0 : sum[55] ? 2'd1 : sum[54] ? 2'd2 : 2'd3;
      shifted = sum[55:0] << step;
      cancelled = sum[56:53] == 0;
      nan_7 <= tag[13];
      infinite_7 <= tag[12];
      zero_7 <= cancelled || tag[10:0] == 0;
      sign_7 <= tag[11] && !cancelled;
      exponent_7 <= {2'd0, tag[10:0]} + 13'd1 - {7'd0, shift, step};
      fraction_7 <= shifted[55:4];
      round_up_7 <= shifted[3] && (shifted[4] || shifted[2:0] != 0);
    end
  endtask

  // Last stage first: a simulator then needs no copies of the registers, and idles for free.
  always @(posedge clk)
    if (ce) begin
      if (HAS_6) normalise_by_1(tag_6, sum_6, shift_6);
      if (HAS_5) normalise_by_4(tag_5, sum_5, shift_5);
      normalise_by_16;
      if (HAS_3) add(tag_3, larger_3, addend_3, subtract_3);
      align;
      order;
      a_1 <= a;
      b_1 <= b;
    end

  pq_dpack #(.LATENCY(LATENCY > 8 ? LATENCY - 7 : 1)) pack (
      .clk(clk), .ce(ce), .sign(sign_7), .exponent(exponent_7), .fraction(fraction_7),
      .round_up(round_up_7), .nan(nan_7), .infinite(infinite_7), .zero(zero_7), .y(y));
endmodule
