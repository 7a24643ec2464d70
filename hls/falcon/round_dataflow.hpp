// The knob ROUND_DATAFLOW. 0 leaves out the `dataflow` regions that only run calls side by side,
// and whose processes both read and write their arguments, in case a release of Vitis refuses them.
// Vitis overlaps such calls anyway; the open flow does not.
#ifndef PQFPGA_FALCON_ROUND_DATAFLOW_HPP
#define PQFPGA_FALCON_ROUND_DATAFLOW_HPP

#ifndef PQFPGA_ROUND_DATAFLOW
#define PQFPGA_ROUND_DATAFLOW 1
#endif

static_assert(PQFPGA_ROUND_DATAFLOW <= 1, "ROUND_DATAFLOW must be 0 or 1");

#endif
