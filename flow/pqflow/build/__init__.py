"""From a kernel's source to programs, libraries and Verilog, through one cache."""
