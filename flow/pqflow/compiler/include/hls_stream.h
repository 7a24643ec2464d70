// hls::stream as the compiler sees it: each access is a call that it recognises by name.
#ifndef PQFLOW_COMPILER_HLS_STREAM_H
#define PQFLOW_COMPILER_HLS_STREAM_H

extern "C" {
void pqflow_stream_read(void *stream, void *item);
void pqflow_stream_write(void *stream, const void *item);
void pqflow_stream_depth(void *stream, int depth);
}

namespace hls {

template <typename T, int DEPTH = 0> class stream;

template <typename T> class stream<T, 0> {
public:
  stream() = default;
  explicit stream(const char * /*name*/) {}
  stream(const stream &) = delete;
  stream &operator=(const stream &) = delete;

  T read() {
    T item;
    pqflow_stream_read(this, &item);
    return item;
  }
  void read(T &item) { pqflow_stream_read(this, &item); }
  void write(const T &item) { pqflow_stream_write(this, &item); }
  void operator>>(T &item) { pqflow_stream_read(this, &item); }
  void operator<<(const T &item) { pqflow_stream_write(this, &item); }

private:
  T item_; // never accessed: it shows the compiler the type of the items
};

template <typename T, int DEPTH> class stream : public stream<T, 0> {
public:
  stream() { pqflow_stream_depth(this, DEPTH); }
  explicit stream(const char * /*name*/) { pqflow_stream_depth(this, DEPTH); }
};

} // namespace hls

#endif
