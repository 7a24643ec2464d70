// Double-precision multiplication, in twelve DSP blocks (AMD's core takes eleven).
//
// The significand of a is cut at bits 18 and 36, and that of b at 14, 27 and 41. The products are
// summed from the low end, where finished bits fold into a sticky bit, so no sum exceeds 64 bits.
// Stages are written as in pq_dadd.v.
module pq_dmul #(
    parameter LATENCY = 8  // at least 5
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    input  wire [63:0] b,
    output wire [63:0] y
);
  localparam HAS_3 = LATENCY >= 7;
  localparam HAS_5 = LATENCY >= 8;
  localparam HAS_6 = LATENCY >= 6;

  // A "tag" is {nan, infinite, zero, sign, sum of the biased exponents}. The lowest bit of a
  // partial sum atK has weight 2^K.
  reg [63:0] a_1, b_1;
  reg [15:0] tag_2, tag_3, tag_4, tag_5, tag_6;
  reg [31:0] at0_2, at18_2, at36_2, at27_2, at45_2, at63_2;
  reg [30:0] at14_2, at32_2, at50_2, at41_2, at59_2, at77_2;
  reg [44:0] at0_3, at18_3, at36_3, at27_3, at45_3, at63_3;
  reg [45:0] at18_4;
  reg [54:0] at27_4, at27_5;
  reg [60:0] at45_4, at45_5, at45_6;
  reg sticky_4, sticky_5, sticky_6;
  reg [12:0] exponent_7;
  reg [51:0] fraction_7;
  reg sign_7, round_up_7, nan_7, infinite_7, zero_7;

  task multiply;
    reg [17:0] a0, a18, a36;
    reg [13:0] b0, b27;
    reg [12:0] b14, b41;
    reg a_top, b_top, zero, nan;
    begin
      a0  = a_1[17:0];
      a18 = a_1[35:18];
      a36 = {2'b01, a_1[51:36]};
      b0  = b_1[13:0];
      b14 = b_1[26:14];
      b27 = b_1[40:27];
      b41 = {2'b01, b_1[51:41]};
      at0_2  <= a0 * b0;
      at14_2 <= a0 * b14;
      at27_2 <= a0 * b27;
      at41_2 <= a0 * b41;
      at18_2 <= a18 * b0;
      at32_2 <= a18 * b14;
      at45_2 <= a18 * b27;
      at59_2 <= a18 * b41;
      at36_2 <= a36 * b0;
      at50_2 <= a36 * b14;
      at63_2 <= a36 * b27;
      at77_2 <= a36 * b41;

      a_top = &a_1[62:52];
      b_top = &b_1[62:52];
      zero = a_1[62:52] == 0 || b_1[62:52] == 0;
      nan = (a_top && (zero || a_1[51:0] != 0)) || (b_top && (zero || b_1[51:0] != 0));
      tag_2 <= {nan, a_top || b_top, zero, a_1[63] ^ b_1[63],
                {1'b0, a_1[62:52]} + {1'b0, b_1[62:52]}};
    end
  endtask

  // low + high * 2^14. It is a product of 18 by 27 bits, so it cannot overflow.
  function [44:0] pair(input [31:0] low, input [30:0] high);
    pair = {high + {13'd0, low[31:14]}, low[13:0]};
  endfunction

  task sum_to_six;
    reg [44:0] at0, at18, at36, at27, at45, at63;
    begin
      at0  = pair(at0_2, at14_2);
      at18 = pair(at18_2, at32_2);
      at36 = pair(at36_2, at50_2);
      at27 = pair(at27_2, at41_2);
      at45 = pair(at45_2, at59_2);
      at63 = pair(at63_2, at77_2);
      if (HAS_3) begin
        tag_3  <= tag_2;
        at0_3  <= at0;
        at18_3 <= at18;
        at36_3 <= at36;
        at27_3 <= at27;
        at45_3 <= at45;
        at63_3 <= at63;
      end else sum_to_three(tag_2, at0, at18, at27, at36, at45, at63);
    end
  endtask

  task sum_to_three(input [15:0] tag, input [44:0] at0, at18, at27, at36, at45, at63);
    reg [1:0] unused_zeros;  // the whole product is below 2^106
    begin
      unused_zeros = at63[44:43];
      tag_4 <= tag;
      sticky_4 <= at0[17:0] != 0;
      at18_4 <= {1'b0, at18} + {19'd0, at0[44:18]};
      at27_4 <= {{1'b0, at36} + {10'd0, at27[44:9]}, at27[8:0]};
      at45_4 <= {at63[42:0] + {16'd0, at45[44:18]}, at45[17:0]};
    end
  endtask

  task sum_to_two;
    reg [54:0] at27;
    reg sticky;
    begin
      at27   = at27_4 + {18'd0, at18_4[45:9]};
      sticky = sticky_4 || at18_4[8:0] != 0;
      if (HAS_5) begin
        tag_5 <= tag_4;
        sticky_5 <= sticky;
        at27_5 <= at27;
        at45_5 <= at45_4;
      end else sum_to_one(tag_4, sticky, at27, at45_4);
    end
  endtask

  task sum_to_one(input [15:0] tag, input sticky_below, input [54:0] at27, input [60:0] at45);
    reg [60:0] product;
    reg sticky;
    begin
      product = at45 + {24'd0, at27[54:18]};
      sticky  = sticky_below || at27[17:0] != 0;
      if (HAS_6) begin
        tag_6 <= tag;
        sticky_6 <= sticky;
        at45_6 <= product;
      end else normalise(tag, sticky, product);
    end
  endtask

  task normalise(input [15:0] tag, input sticky, input [60:0] product);
    reg [53:0] shifted;  // fraction, guard bit and the bit below it
    begin
      shifted = product[60] ? product[59:6] : {product[58:6], 1'b0};
      {nan_7, infinite_7, zero_7, sign_7} <= tag[15:12];
      exponent_7 <= {1'b0, tag[11:0]} - (product[60] ? 13'd1022 : 13'd1023);
      fraction_7 <= shifted[53:2];
      round_up_7 <= shifted[1] && (shifted[2] || shifted[0] || product[5:0] != 0 || sticky);
    end
  endtask

  always @(posedge clk)
    if (ce) begin
      if (HAS_6) normalise(tag_6, sticky_6, at45_6);
      if (HAS_5) sum_to_one(tag_5, sticky_5, at27_5, at45_5);
      sum_to_two;
      if (HAS_3) sum_to_three(tag_3, at0_3, at18_3, at27_3, at36_3, at45_3, at63_3);
      sum_to_six;
      multiply;
      a_1 <= a;
      b_1 <= b;
    end

  pq_dpack #(.LATENCY(LATENCY > 8 ? LATENCY - 7 : 1)) pack (
      .clk(clk), .ce(ce), .sign(sign_7), .exponent(exponent_7), .fraction(fraction_7),
      .round_up(round_up_7), .nan(nan_7), .infinite(infinite_7), .zero(zero_7), .y(y));
endmodule
