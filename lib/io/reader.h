#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "image/part.h"
#include "io/format.h"

namespace glow {

/// An open image file, whose header is within the limits.
class Reader {
 public:
  virtual ~Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  const std::string& path() const { return path_; }
  const Format& format() const { return *format_; }
  const std::vector<Part>& parts() const { return parts_; }

  /// A plane for each of `channels`, as stored, over those of `rows` that are in the data window.
  /// May be called from many threads.
  virtual std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const = 0;

  /// Does now the work that its first read() would do, if that is more than a later one.
  virtual void prepare() const {}

  /// The bytes that it keeps once it has been read from.
  virtual uint64_t memory_needed() const { return 0; }

 protected:
  Reader(std::string path, const Format& format) : path_(std::move(path)), format_(&format) {}

  std::vector<Part> parts_;

 private:
  std::string path_;
  const Format* format_;
};

/// By its content, whatever its extension. A library that reads with threads of its own may use `threads`.
std::shared_ptr<const Reader> open_image(const std::string& path, int threads = 1);

}  // namespace glow
