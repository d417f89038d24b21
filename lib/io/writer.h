#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "io/output_file.h"
#include "io/reader.h"

namespace glow {

struct TextAttribute {
  size_t part;
  std::string name;
  std::string value;
};

struct WriteRequest {
  const Format* format;
  /// What is to be written. Only EXR has a data window other than the display window.
  Part part;
  Compression compression;
  /// A file of the same format, from which all that `part` does not describe is kept. May be null.
  const Reader* origin = nullptr;
  /// The part there that `part` takes the place of.
  size_t origin_part = 0;
  /// These replace the origin's.
  std::vector<TextAttribute> text;
  /// The pixels are still the origin's picture, to which an HDR gain map applies.
  bool is_same_picture = false;
  int threads = 1;

  /// The reader of the origin's file itself, which is of the writer's own format. May be null.
  template <class FormatReader>
  const FormatReader* origin_as() const {
    return origin ? &dynamic_cast<const FormatReader&>(origin->stored()) : nullptr;
  }

  /// Whether the origin's own colour labels still describe the pixels.
  bool keeps_label() const {
    if (!origin) return false;
    const Part& before = origin->parts()[origin_part];
    return !before.was_converted &&
           (!before.foreign_label.empty() || alike(before.colour_space, part.colour_space));
  }
};

/// Writes an image in bands of rows, from the top of the data window down.
class Writer {
 public:
  Writer() = default;
  virtual ~Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// Every band but the last must be a multiple of this high.
  virtual int block_rows() const { return 1; }
  virtual uint64_t memory_needed() const { return 0; }

  /// Takes a plane for each channel of the part, all over one band. May be called from many threads;
  /// what it returns must be run in band order.
  virtual Commit encode(std::span<const Plane> planes) = 0;
  virtual void finish() = 0;

  /// What the origin had that this file has no room for, to be warned of.
  std::vector<std::string> losses;
};

/// `file` must outlive the writer.
std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file);

}  // namespace glow
