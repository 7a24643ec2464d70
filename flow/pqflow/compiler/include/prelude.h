// Included before every kernel: what its pragmas are rewritten into.
#ifndef PQFLOW_COMPILER_PRELUDE_H
#define PQFLOW_COMPILER_PRELUDE_H

extern "C" void pqflow_pragma(int index, ...);

template <int VALUE> struct PqflowConstant {
  enum : int { value = VALUE };
};

// Of a pragma's variable: the size of an element, and whether it is an array (1) or a pointer (2).
template <typename T> struct PqflowVariable {
  enum : int { size = sizeof(T), kind = 0 };
};
template <typename T, decltype(sizeof(0)) N> struct PqflowVariable<T[N]> {
  enum : int { size = sizeof(T), kind = 1 };
};
template <typename T> struct PqflowVariable<T *> {
  enum : int { size = sizeof(T), kind = 2 };
};
template <typename T> struct PqflowVariable<T *const> : PqflowVariable<T *> {};
template <typename T> struct PqflowVariable<T &> : PqflowVariable<T> {};

#endif
