// A first-word-fall-through queue of exactly DEPTH items. An item shows on dout the cycle after it
// is written. Raise write only with full_n, and read only with empty_n.
module pq_fifo #(
    parameter WIDTH = 64,
    parameter DEPTH = 2
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             write,
    input  wire [WIDTH-1:0] din,
    output reg              full_n,
    input  wire             read,
    output wire [WIDTH-1:0] dout,
    output reg              empty_n
);
  localparam COUNT_WIDTH = $clog2(DEPTH + 1);
  localparam [31:0] ALMOST_FULL = DEPTH - 1;

  reg [COUNT_WIDTH-1:0] count;

  always @(posedge clk)
    if (rst) begin
      count   <= 0;
      full_n  <= 1'b1;
      empty_n <= 1'b0;
    end else if (write != read) begin
      count   <= count + (read ? {COUNT_WIDTH{1'b1}} : 1);
      full_n  <= read || count != ALMOST_FULL[COUNT_WIDTH-1:0];
      empty_n <= write || count != 1;
    end

  generate
    if (DEPTH == 1) begin : one_register
      reg [WIDTH-1:0] head;
      always @(posedge clk) if (write) head <= din;
      assign dout = head;
    end else if (DEPTH == 2) begin : two_registers
      reg [WIDTH-1:0] head, second;
      always @(posedge clk) begin
        if (read || (write && !empty_n)) head <= full_n ? din : second;
        if (write) second <= din;
      end
      assign dout = head;
    end else begin : ring
      // The ring is a power of two long, so that its indices wrap by themselves.
      localparam INDEX_WIDTH = $clog2(DEPTH);

      reg [INDEX_WIDTH-1:0] tail;
      reg [INDEX_WIDTH-1:0] second;  // where the item after dout is, or will be
      wire din_is_next = write && (!empty_n || (read && count == 1));

      always @(posedge clk)
        if (rst) begin
          tail   <= 0;
          second <= 1;
        end else begin
          if (write) tail <= tail + 1'b1;
          if (read) second <= second + 1'b1;
        end

      if (DEPTH <= 64 || DEPTH * WIDTH <= 1024) begin : in_luts
        (* ram_style = "distributed" *) reg [WIDTH-1:0] memory[0:(1<<INDEX_WIDTH)-1];
        reg [WIDTH-1:0] head;
        always @(posedge clk) begin
          if (read || din_is_next) head <= din_is_next ? din : memory[second];
          if (write) memory[tail] <= din;
        end
        assign dout = head;
      end else begin : in_block
        // A block RAM's output register cannot be loaded from outside, so din goes round it. That
        // covers every read of the word being written.
        (* ram_style = "block", no_rw_check *) reg [WIDTH-1:0] memory[0:(1<<INDEX_WIDTH)-1];
        reg [WIDTH-1:0] fetched, bypass;
        reg bypassed;
        always @(posedge clk) begin
          if (read) fetched <= memory[second];
          if (write) memory[tail] <= din;
          if (din_is_next) bypass <= din;
          if (read || din_is_next) bypassed <= din_is_next;
        end
        assign dout = bypassed ? bypass : fetched;
      end
    end
  endgenerate
endmodule
