// The knob ROUND_DATAFLOW. With 0, no process of a `dataflow` region both reads and writes an
// argument, in case a release of Vitis refuses that. Falcon leaves out such regions, which only run
// calls side by side: Vitis overlaps those anyway, and the open flow does not. HAWK's signer keeps
// the array in its process, and spends a pass on wiping it.
#ifndef PQFPGA_COMMON_ROUND_DATAFLOW_HPP
#define PQFPGA_COMMON_ROUND_DATAFLOW_HPP

#ifndef PQFPGA_ROUND_DATAFLOW
#define PQFPGA_ROUND_DATAFLOW 1
#endif

static_assert(PQFPGA_ROUND_DATAFLOW <= 1, "ROUND_DATAFLOW must be 0 or 1");

#endif
