// A first-word-fall-through queue of exactly DEPTH items. An item shows on dout the cycle after it
// is written. Raise write only with full_n, and read only with empty_n.
//
// It keeps no value of din that was not written, since a process may have a secret there.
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
  // Both come from registers, since read and write are the last signals of a cycle to settle.
  wire one_item, one_place;

  always @(posedge clk)
    if (rst) begin
      full_n  <= 1'b1;
      empty_n <= 1'b0;
    end else if (write != read) begin
      full_n  <= read || !one_place;
      empty_n <= write || !one_item;
    end

  generate
    if (DEPTH == 1) begin : one_register
      reg [WIDTH-1:0] head;
      always @(posedge clk) if (write) head <= din;
      assign {dout, one_item, one_place} = {head, 2'b11};
    end else if (DEPTH == 2) begin : two_registers
      reg [WIDTH-1:0] head, second;
      always @(posedge clk) begin
        if (read ? write || !full_n : write && !empty_n) head <= full_n ? din : second;
        if (write) second <= din;
      end
      assign {dout, one_item, one_place} = {head, full_n, empty_n};
    end else begin : ring
      // The ring is a power of two long, so that its indices wrap by themselves.
      localparam INDEX_WIDTH = $clog2(DEPTH);
      localparam [31:0] BEHIND_HEAD_WITH_ONE_PLACE = DEPTH - 2;

      reg [INDEX_WIDTH-1:0] tail;
      reg [INDEX_WIDTH-1:0] second;  // where the item after dout is, or will be
      wire din_is_next = !empty_n || one_item;
      wire advance = read ? write || !one_item : write && !empty_n;
      assign one_item  = tail == second;
      assign one_place = tail == second + BEHIND_HEAD_WITH_ONE_PLACE[INDEX_WIDTH-1:0];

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
          if (advance) head <= din_is_next ? din : memory[second];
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
          if (advance) bypassed <= din_is_next;
          // Cleared when it goes out of use, since a flush need not pass this way.
          if (advance) bypass <= din_is_next ? din : {WIDTH{1'b0}};
        end
        assign dout = bypassed ? bypass : fetched;
      end
    end
  endgenerate
endmodule
