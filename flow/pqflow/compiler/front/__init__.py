"""Stage 1: C++ to unoptimised LLVM IR, read back with its loops and pragmas."""
