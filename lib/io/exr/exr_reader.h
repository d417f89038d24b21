#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "io/exr/header.h"
#include "io/exr/predicted.h"
#include "io/reader.h"

namespace glow {

class ExrReader final : public Reader {
 public:
  /// Refuses a file that was cut short.
  explicit ExrReader(const std::string& path);

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override;

  exr_const_context_t context() const { return context_.get(); }
  const exr::Storage& storage(size_t part) const { return storage_[part]; }

  /// A chunk as the file has it.
  struct StoredChunk {
    exr_chunk_info_t info;
    exr::Bytes pixels;
    /// For a deep part.
    exr::Bytes sample_counts;
  };
  /// Every chunk of a part, of all its levels, in the order in which they are written.
  void for_each_stored_chunk(size_t part, const std::function<void(const StoredChunk&)>& visit) const;

 private:
  struct Address {
    int column;
    int row;
    int level_x = 0;
    int level_y = 0;
  };

  void ensure(exr_result_t result) const;
  exr_chunk_info_t locate(size_t part, const Address& address) const;
  StoredChunk load(size_t part, const Address& address) const;
  void decode(size_t part, std::span<const exr::Grid::Chunk> chunks, std::span<const Plane> planes) const;
  const RgbPlanes& converted(size_t part, const std::string& layer) const;

  exr::Context context_;
  std::vector<exr::Storage> storage_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<size_t, std::string>, RgbPlanes> converted_;
};

}  // namespace glow
