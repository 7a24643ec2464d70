// Truncates a double to a signed 64-bit integer. NaN and values out of range give -2^63, as on x86.
// Stages are written as in pq_dadd.v.
module pq_dtosi #(
    parameter LATENCY = 4  // at least 2
) (
    input  wire        clk,
    input  wire        ce,
    input  wire [63:0] a,
    output wire [63:0] y
);
  localparam HAS_2 = LATENCY >= 4;
  localparam HAS_3 = LATENCY >= 3;

  // A "tag" is {out of range, below one, sign}.
  reg [63:0] a_1, integer_4;
  reg [2:0] tag_2, tag_3;
  reg [3:0] distance_2;
  reg [62:0] magnitude_2, magnitude_3;

  task shift_by_16;
    reg [2:0] tag;
    reg [5:0] distance;
    reg [62:0] magnitude;
    begin
      // Biased exponent 1085 puts the leading one at bit 62; 1085 is 61 modulo 64.
      tag = {a_1[62:52] > 11'd1085, a_1[62:52] < 11'd1023, a_1[63]};
      distance = 6'd61 - a_1[57:52];
      magnitude = {1'b1, a_1[51:0], 10'd0} >> {distance[5:4], 4'd0};
      if (HAS_2) begin
        tag_2 <= tag;
        distance_2 <= distance[3:0];
        magnitude_2 <= magnitude;
      end else shift_by_1(tag, distance[3:0], magnitude);
    end
  endtask

  task shift_by_1(input [2:0] tag, input [3:0] distance, input [62:0] magnitude);
    if (HAS_3) begin
      tag_3 <= tag;
      magnitude_3 <= magnitude >> distance;
    end else apply_sign(tag, magnitude >> distance);
  endtask

  task apply_sign(input [2:0] tag, input [62:0] magnitude);
    if (tag[2] || tag[1]) integer_4 <= {tag[2], 63'd0};
    else integer_4 <= ({1'b0, magnitude} ^ {64{tag[0]}}) + {63'd0, tag[0]};
  endtask

  always @(posedge clk)
    if (ce) begin
      if (HAS_3) apply_sign(tag_3, magnitude_3);
      if (HAS_2) shift_by_1(tag_2, distance_2, magnitude_2);
      shift_by_16;
      a_1 <= a;
    end

  pq_delay #(.WIDTH(64), .CYCLES(LATENCY - 4)) pad (.clk(clk), .ce(ce), .a(integer_4), .y(y));
endmodule
