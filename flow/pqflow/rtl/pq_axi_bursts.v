// Queues transfer requests and cuts them into bursts of at most 16 words within one 4 KiB page.
module pq_axi_bursts (
    input  wire        clk,
    input  wire        rst,
    input  wire        write,
    input  wire [95:0] din,      // {words, at least 1; byte address, a multiple of 8}
    output wire        full_n,
    output reg         valid,
    input  wire        take,     // only with valid
    output wire [63:0] address,
    output reg  [ 3:0] length,   // words less one, as AXI counts
    output reg         last      // of its request
);
  wire [92:0] request;
  wire pending;
  wire unused = &din[2:0];
  reg busy;
  reg [60:0] word_address;
  reg [31:0] remaining;

  pq_fifo #(.WIDTH(93), .DEPTH(2)) requests (
      .clk(clk), .rst(rst), .write(write), .din(din[95:3]), .full_n(full_n),
      .read(pending && !busy), .dout(request), .empty_n(pending));

  assign address = {word_address, 3'd0};

  always @(posedge clk) begin : cut
    reg [3:0] longest;
    reg fits;
    if (!busy) begin
      if (pending) {remaining, word_address} <= request;
      busy <= pending;
    end else if (!valid) begin
      // A page is 512 words, so only a burst that starts in its last 16 can reach the end.
      longest = &word_address[8:4] ? ~word_address[3:0] : 4'd15;
      fits = remaining[31:5] == 0 && remaining[4:0] <= {1'b0, longest} + 5'd1;
      length <= fits ? remaining[3:0] - 4'd1 : longest;
      last <= fits;
      valid <= 1'b1;
    end else if (take) begin
      word_address <= word_address + {56'd0, {1'b0, length} + 5'd1};
      remaining <= remaining + ~{28'd0, length};
      busy <= !last;
      valid <= 1'b0;
    end
    if (rst) begin
      busy  <= 1'b0;
      valid <= 1'b0;
    end
  end
endmodule
