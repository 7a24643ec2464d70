// The functions of math.h that have an operator in the open flow.
#ifndef PQFLOW_COMPILER_MATH_H
#define PQFLOW_COMPILER_MATH_H

extern "C" {
double sqrt(double x);
double fabs(double x);
}

#endif
