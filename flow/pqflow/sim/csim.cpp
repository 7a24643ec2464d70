// The C interface of a C simulation library, for device/csim.py. The build includes the kernel's
// source ahead of this file, and defines PQ_TOP as the name of its top function.
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "wiped_stack.hpp"

namespace pqflow {

// How a value of type T travels: its letter in the signature, and its conversion from 64 bits.
template <typename T> struct Slot {
  static_assert(std::is_integral<T>::value, "a top function takes only pointers and integers");
  static constexpr char LETTER = sizeof(T) > 4 ? 'l' : 'i';
  static T from(uint64_t value) { return static_cast<T>(value); }
};

template <typename T> struct Slot<T *> {
  static_assert(sizeof(T) == 8, "a top function's pointers must point to 64-bit words");
  static constexpr char LETTER = std::is_const<T>::value ? 'r' : 'w';
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the caller passes every argument as an integer
  static T *from(uint64_t value) { return reinterpret_cast<T *>(value); }
};

template <> struct Slot<void> {
  static constexpr char LETTER = 'v';
};

template <typename Result, typename... Arguments>
const char *signature(Result (* /*top*/)(Arguments...)) {
  static_assert(Slot<Result>::LETTER == 'v' || Slot<Result>::LETTER == 'i',
                "a top function returns nothing or an integer of up to 32 bits");
  static const char letters[] = {Slot<Result>::LETTER, Slot<Arguments>::LETTER..., '\0'};
  return letters;
}

template <typename Result, typename... Arguments, size_t... INDEX>
uint32_t call(Result (*top)(Arguments...), const uint64_t *values,
              std::index_sequence<INDEX...> /*indices*/) {
  return static_cast<uint32_t>(top(Slot<Arguments>::from(values[INDEX])...));
}

template <typename... Arguments, size_t... INDEX>
uint32_t call(void (*top)(Arguments...), const uint64_t *values,
              std::index_sequence<INDEX...> /*indices*/) {
  top(Slot<Arguments>::from(values[INDEX])...);
  return 0;
}

template <typename Result, typename... Arguments>
uint32_t call(Result (*top)(Arguments...), const uint64_t *values) {
  return call(top, values, std::index_sequence_for<Arguments...>());
}

// makecontext passes no pointer to the function that it starts. One thread at a time uses a copy
// of the library.
static const uint64_t *call_values;
static uint32_t call_result;

static void call_top() { call_result = call(&::PQ_TOP, call_values); }

} // namespace pqflow

#pragma GCC visibility push(default)
extern "C" {

// A letter for the result, then one for each argument: v nothing, i up to 32 bits, l 64 bits,
// r pointer to const, w other pointer.
const char *pq_signature() { return pqflow::signature(&::PQ_TOP); }

// Returns 0, or the errno that kept the top function from being called.
int pq_call(const uint64_t *values, uint32_t *result) {
  pqflow::call_values = values;
  pqflow::WipedStack stack;
  if (!stack.run(pqflow::call_top)) {
    return errno;
  }
  *result = pqflow::call_result;
  return 0;
}
}
#pragma GCC visibility pop
