// An IP for testing the harness. It makes one burst of `beats` words at `pointer`, and behaves or
// misbehaves as `mode` says. It drives the bus itself, since the library's master makes no mistakes.
module scripted_ip (
    input wire ap_clk, ap_rst_n,
    output wire interrupt, sim_done, sim_deadlock,

    input wire s_axi_control_AWVALID, s_axi_control_WVALID, s_axi_control_BREADY,
    input wire s_axi_control_ARVALID, s_axi_control_RREADY,
    input wire [5:0] s_axi_control_AWADDR, s_axi_control_ARADDR,
    input wire [31:0] s_axi_control_WDATA,
    input wire [3:0] s_axi_control_WSTRB,
    output wire s_axi_control_AWREADY, s_axi_control_WREADY, s_axi_control_BVALID,
    output wire s_axi_control_ARREADY, s_axi_control_RVALID,
    output wire [1:0] s_axi_control_BRESP, s_axi_control_RRESP,
    output wire [31:0] s_axi_control_RDATA,

    output reg m_axi_gmem_ARVALID, m_axi_gmem_AWVALID, m_axi_gmem_WVALID,
    output wire m_axi_gmem_ARID, m_axi_gmem_AWID, m_axi_gmem_WLAST,
    output wire m_axi_gmem_RREADY, m_axi_gmem_BREADY,
    output wire [63:0] m_axi_gmem_ARADDR, m_axi_gmem_AWADDR, m_axi_gmem_WDATA,
    output wire [7:0] m_axi_gmem_ARLEN, m_axi_gmem_AWLEN, m_axi_gmem_WSTRB,
    output wire [2:0] m_axi_gmem_ARSIZE, m_axi_gmem_AWSIZE,
    output wire [1:0] m_axi_gmem_ARBURST, m_axi_gmem_AWBURST,
    input wire m_axi_gmem_ARREADY, m_axi_gmem_AWREADY, m_axi_gmem_WREADY,
    input wire m_axi_gmem_RVALID, m_axi_gmem_RLAST, m_axi_gmem_RID, m_axi_gmem_RUSER,
    input wire m_axi_gmem_BVALID, m_axi_gmem_BID, m_axi_gmem_BUSER,
    input wire [63:0] m_axi_gmem_RDATA,
    input wire [1:0] m_axi_gmem_RRESP, m_axi_gmem_BRESP
);
  // test_harness.py has the same list. The comments give the result.
  localparam
      SUM = 0,  // of the words read
      TIME_READ = 1,  // cycles from the address to the last beat
      WRITE = 2,  // writes 1, 2, ...; cycles from the last beat to the response
      WRITE_LOW_BYTE = 3,
      READ_BACK_EARLY = 4,  // the sum of what is read right behind the write
      UNRESET = 5,  // a register that is never written
      HANG = 6, DEADLOCK = 7, STOP = 8,
      NO_WLAST = 9, DONE_EARLY = 10, NARROW = 11, RESTLESS = 12;

  wire start;
  wire [32*9-1:0] words;
  wire [63:0] pointer = words[32*2+:64];
  wire [31:0] mode = words[32*5+:32], beats = words[32*7+:32];
  reg busy, done;
  reg [31:0] sum, timer, beat, age, unreset;
  wire summing = mode == SUM || mode == READ_BACK_EARLY;

  pq_control #(.WORDS(9), .WRITABLE(9'b010101100), .HAS_RETURN(1)) control (
      .clk(ap_clk), .rst(!ap_rst_n), .interrupt(interrupt), .words(words),
      .AWVALID(s_axi_control_AWVALID), .AWREADY(s_axi_control_AWREADY),
      .AWADDR(s_axi_control_AWADDR), .WVALID(s_axi_control_WVALID), .WREADY(s_axi_control_WREADY),
      .WDATA(s_axi_control_WDATA), .WSTRB(s_axi_control_WSTRB), .BVALID(s_axi_control_BVALID),
      .BREADY(s_axi_control_BREADY), .BRESP(s_axi_control_BRESP), .ARVALID(s_axi_control_ARVALID),
      .ARREADY(s_axi_control_ARREADY), .ARADDR(s_axi_control_ARADDR),
      .RVALID(s_axi_control_RVALID), .RREADY(s_axi_control_RREADY), .RDATA(s_axi_control_RDATA),
      .RRESP(s_axi_control_RRESP), .ap_start(start), .ap_done(done), .ap_idle(!start),
      .ap_return(summing ? sum : mode == UNRESET ? unreset : timer));

  assign sim_done = done;
  assign sim_deadlock = busy && mode == DEADLOCK && age > 20;
  assign m_axi_gmem_AWADDR = pointer;
  assign m_axi_gmem_ARADDR = pointer + (mode == RESTLESS ? 8 * age[0] : 0);
  assign {m_axi_gmem_ARLEN, m_axi_gmem_AWLEN} = {2{beats[7:0] - 8'd1}};
  assign {m_axi_gmem_ARSIZE, m_axi_gmem_AWSIZE} = {2{mode == NARROW ? 3'd2 : 3'd3}};
  assign {m_axi_gmem_ARBURST, m_axi_gmem_AWBURST} = {2{2'b01}};
  assign {m_axi_gmem_ARID, m_axi_gmem_AWID, m_axi_gmem_RREADY, m_axi_gmem_BREADY} = 4'b0011;
  assign m_axi_gmem_WDATA = beat;
  assign m_axi_gmem_WSTRB = mode == WRITE_LOW_BYTE ? 8'h01 : 8'hff;
  assign m_axi_gmem_WLAST = beat == beats && mode != NO_WLAST;

  wire writes = mode == WRITE || mode == WRITE_LOW_BYTE || mode == READ_BACK_EARLY ||
      mode == NO_WLAST || mode == DONE_EARLY;
  wire reads = mode == SUM || mode == TIME_READ || mode == NARROW || mode == RESTLESS;
  wire address_taken = m_axi_gmem_ARVALID && m_axi_gmem_ARREADY;
  wire beat_taken = m_axi_gmem_WVALID && m_axi_gmem_WREADY;
  wire all_written = beat_taken && beat == beats;
  wire all_read = m_axi_gmem_RVALID && m_axi_gmem_RLAST;

  always @(posedge ap_clk) begin
    age <= age + 1;
    timer <= address_taken || all_written ? 0 : timer + 1;
    if (m_axi_gmem_RVALID) sum <= sum + m_axi_gmem_RDATA[31:0];
    if (beat_taken) beat <= beat + 1;
    if (address_taken && mode != RESTLESS) m_axi_gmem_ARVALID <= 0;
    if (m_axi_gmem_AWREADY) m_axi_gmem_AWVALID <= 0;
    if (all_written) {m_axi_gmem_WVALID, m_axi_gmem_ARVALID} <= {1'b0, mode == READ_BACK_EARLY};
    if (sim_deadlock && ap_rst_n) $display("deadlock: kernel.cpp:7: read of an empty stream");
    if (busy && ap_rst_n && mode == STOP) $stop;

    done <= busy && !done && (mode == UNRESET || (mode == DONE_EARLY && all_written) ||
        (all_read && mode != RESTLESS) || (m_axi_gmem_BVALID && mode != READ_BACK_EARLY));
    if (done) busy <= 0;
    if (start && !busy) begin
      {busy, sum, age, beat} <= {1'b1, 32'd0, 32'd0, 32'd1};
      {m_axi_gmem_ARVALID, m_axi_gmem_AWVALID, m_axi_gmem_WVALID} <= {reads, writes, writes};
    end
    if (!ap_rst_n) {busy, done, m_axi_gmem_ARVALID, m_axi_gmem_AWVALID, m_axi_gmem_WVALID} <= 0;
  end
endmodule
