// The read half of pq_axi_master. It adds 7 cycles to a round trip: 4 from ar_write to ARVALID,
// and 3 from RVALID to r_empty_n.
module pq_axi_reader (
    input  wire        clk,
    input  wire        rst,
    output reg         ARVALID,
    input  wire        ARREADY,
    output reg  [63:0] ARADDR,
    output reg  [ 3:0] ARLEN,
    input  wire        RVALID,    // always accepted
    input  wire [63:0] RDATA,
    input  wire        RLAST,
    input  wire        ar_write,
    input  wire [95:0] ar_din,
    output wire        ar_full_n,
    input  wire        r_read,
    output wire [63:0] r_dout,
    output wire        r_empty_n
);
  localparam MAX_BURSTS = 16;

  // A burst counts until its last word has left the buffer, which therefore cannot overflow.
  reg [4:0] outstanding;
  reg arrived;
  reg [64:0] beat;  // {last of its burst, data}

  wire burst_valid, buffered, output_free, unused_last, unused_full_n;
  wire [63:0] burst_address;
  wire [3:0] burst_length;
  wire [64:0] oldest;
  wire issue = burst_valid && !ARVALID && outstanding != MAX_BURSTS;
  wire forward = buffered && output_free;
  wire retire = forward && oldest[64];

  pq_axi_bursts bursts (
      .clk(clk), .rst(rst), .write(ar_write), .din(ar_din), .full_n(ar_full_n),
      .valid(burst_valid), .take(issue), .address(burst_address), .length(burst_length),
      .last(unused_last));

  pq_fifo #(.WIDTH(65), .DEPTH(16 * MAX_BURSTS)) buffer (
      .clk(clk), .rst(rst), .write(arrived), .din(beat), .full_n(unused_full_n),
      .read(forward), .dout(oldest), .empty_n(buffered));

  // Keeps the block RAM's slow output out of the kernel's paths.
  pq_fifo #(.WIDTH(64), .DEPTH(2)) output_stage (
      .clk(clk), .rst(rst), .write(forward), .din(oldest[63:0]), .full_n(output_free),
      .read(r_read), .dout(r_dout), .empty_n(r_empty_n));

  always @(posedge clk) begin
    if (issue) begin
      ARADDR <= burst_address;
      ARLEN  <= burst_length;
    end
    if (RVALID) beat <= {RLAST, RDATA};
    if (rst) begin
      ARVALID <= 1'b0;
      arrived <= 1'b0;
      outstanding <= 5'd0;
    end else begin
      ARVALID <= issue || (ARVALID && !ARREADY);
      arrived <= RVALID;
      if (issue != retire) outstanding <= outstanding + (issue ? 5'd1 : -5'd1);
    end
  end
endmodule
