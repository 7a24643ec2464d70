// hls::stream for C simulation without Vitis.
#ifndef PQFLOW_HLS_STREAM_H
#define PQFLOW_HLS_STREAM_H

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <memory>

namespace pqflow {

// Zeroes memory before freeing it, so that nothing that passed through a stream stays in the heap.
template <typename T> struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <typename Other> WipingAllocator(const WipingAllocator<Other> & /*other*/) {}

  T *allocate(std::size_t count) { return std::allocator<T>().allocate(count); }

  void deallocate(T *items, std::size_t count) {
    std::memset(static_cast<void *>(items), 0, count * sizeof(T)); // NOLINT(bugprone-sizeof-*)
    __asm__ volatile("" : : "r"(items) : "memory"); // or the optimiser drops the zeros as unread
    std::allocator<T>().deallocate(items, count);
  }

  bool operator==(const WipingAllocator & /*other*/) const { return true; }
  bool operator!=(const WipingAllocator & /*other*/) const { return false; }
};

} // namespace pqflow

namespace hls {

// The depth is ignored, because C simulation runs each process to its end before the next.
template <typename T, int DEPTH = 0> class stream;

template <typename T> class stream<T, 0> {
public:
  stream() = default;
  explicit stream(const char *name) : name_(name) {}
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;

  // In hardware the leftover would be read by the next call.
  ~stream() {
    if (!items_.empty()) {
      fail("still holds data at the end of its scope");
    }
  }

  T read() {
    if (items_.empty()) {
      fail("is read while empty, which hangs in hardware");
    }
    const T item = items_.front();
    items_.pop_front();
    return item;
  }
  void read(T &item) { item = read(); }
  void write(const T &item) { items_.push_back(item); }
  void operator>>(T &item) { read(item); }
  void operator<<(const T &item) { write(item); }

  // For benches: the compiler's own header has none of these, and so refuses them in a kernel.
  bool empty() const { return items_.empty(); }
  bool full() const { return false; }
  std::size_t size() const { return items_.size(); }
  bool read_nb(T &item) {
    if (empty()) {
      return false;
    }
    read(item);
    return true;
  }
  bool write_nb(const T &item) {
    write(item);
    return true;
  }

private:
  [[noreturn]] void fail(const char *what) const {
    std::fprintf(stderr, "error: hls::stream '%s' %s\n", name_, what);
    std::abort();
  }

  const char *name_ = "unnamed";
  std::deque<T, pqflow::WipingAllocator<T>> items_;
};

template <typename T, int DEPTH> class stream : public stream<T, 0> {
public:
  using stream<T, 0>::stream;
};

} // namespace hls

#endif
