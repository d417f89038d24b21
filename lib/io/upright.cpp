#include "io/upright.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "io/strided.h"

namespace glow {
namespace {

class UprightReader final : public Reader {
 public:
  UprightReader(std::shared_ptr<const Reader> stored, int orientation)
      : Reader(stored->path(), stored->format()), stored_(std::move(stored)), orientation_(orientation) {
    parts_ = stored_->parts();
    for (Part& part : parts_) {
      if (is_on_its_side(orientation)) {
        std::swap(part.display.x, part.display.y);
        part.pixel_aspect = 1 / part.pixel_aspect;
      }
      part.data = part.display;
      part.orientation = 1;
      part.block_rows = 1;
    }
  }

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override {
    const Box& whole = parts_[part].display;
    std::vector<Plane> planes;
    for (const size_t channel : channels) {
      const Plane& source = stored_plane(part, channel);
      const Plane& plane = planes.emplace_back(source.type(), Box{whole.x, overlap(whole.y, rows)});
      if (plane.empty()) continue;
      Strided walk = upright_walk(source);
      walk.first += (plane.box().y.begin - whole.y.begin) * walk.down;
      copy_samples(walk, plane);
    }
    return planes;
  }

  uint64_t memory_needed() const override { return 2 * stored_->memory_needed(); }

 private:
  const Plane& stored_plane(size_t part, size_t channel) const {
    const std::scoped_lock lock(mutex_);
    Plane& plane = planes_[{part, channel}];
    const Box& display = stored_->parts()[part].display;
    if (plane.empty()) plane = stored_->read(part, {&channel, 1}, display.y)[0].framed(display);
    return plane;
  }

  Strided upright_walk(const Plane& source) const {
    const ptrdiff_t size = size_of(source.type());
    Strided walk{source.row(source.box().y.begin).data(), size, size * source.stride()};
    const auto is_one_of = [&](std::initializer_list<int> list) {
      return std::ranges::count(list, orientation_) > 0;
    };
    if (is_one_of({2, 3, 7, 8})) {
      walk.first += (source.box().width() - 1) * walk.across;
      walk.across = -walk.across;
    }
    if (is_one_of({3, 4, 6, 7})) {
      walk.first += (source.box().height() - 1) * walk.down;
      walk.down = -walk.down;
    }
    if (is_on_its_side(orientation_)) std::swap(walk.across, walk.down);
    return walk;
  }

  std::shared_ptr<const Reader> stored_;
  int orientation_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<size_t, size_t>, Plane> planes_;
};

}  // namespace

std::shared_ptr<const Reader> upright(std::shared_ptr<const Reader> stored, int orientation) {
  return orientation == 1 ? stored : std::make_shared<UprightReader>(std::move(stored), orientation);
}

}  // namespace glow
