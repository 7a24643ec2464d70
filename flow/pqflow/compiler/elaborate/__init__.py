"""Stage 2: run the IR symbolically, which inlines, unrolls and if-converts it into a graph."""
