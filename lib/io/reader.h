#pragma once

#include <functional>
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

  /// The same, for every channel.
  std::vector<Plane> read_all(size_t part, Range rows) const;

  /// For a format that can only be decoded in order: decodes until it `is_time` to stop.
  virtual void read_ahead(const std::function<bool()>& /*is_time*/) const {}
  /// Says that the pixels will be read more than once.
  virtual void expect_passes() const {}

  /// The reader of the file itself, where this one changes what another gives.
  virtual const Reader& stored() const { return *this; }

  /// The bytes that it keeps once it has been read from.
  virtual uint64_t memory_needed() const { return 0; }

 protected:
  Reader(std::string path, const Format& format) : path_(std::move(path)), format_(&format) {}

  std::vector<Part> parts_;

 private:
  std::string path_;
  const Format* format_;
};

/// A reader that changes something of what another gives.
class ReaderView : public Reader {
 public:
  void read_ahead(const std::function<bool()>& is_time) const override { inner_->read_ahead(is_time); }
  void expect_passes() const override { inner_->expect_passes(); }
  const Reader& stored() const override { return inner_->stored(); }
  uint64_t memory_needed() const override { return inner_->memory_needed(); }

 protected:
  explicit ReaderView(std::shared_ptr<const Reader> inner)
      : Reader(inner->path(), inner->format()), inner_(std::move(inner)) {
    parts_ = inner_->parts();
  }

  std::shared_ptr<const Reader> inner_;
};

struct ReadOptions {
  /// For a library that reads with threads of its own.
  int threads = 1;
  /// Whether a fourth channel that is not declared as alpha is one. By default it is, unless it is all 0.
  std::optional<bool> undeclared_alpha;
};

/// By its content, whatever its extension. Its colour is grey or RGB, whatever the file holds.
std::shared_ptr<const Reader> open_image(const std::string& path, const ReadOptions& options = {});

}  // namespace glow
