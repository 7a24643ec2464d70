"""Stage 3: give each node of the graph a width, a cycle and an operator."""
