"""Stage 4: write the scheduled graph as Verilog."""
