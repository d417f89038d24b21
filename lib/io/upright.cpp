#include "io/upright.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/os/machine.h"
#include "io/interleaved.h"

namespace glow {
namespace {

/// XMP repeats the orientation, as an attribute or as an element.
void reset_orientation(std::string& xmp) {
  constexpr std::string_view name = "tiff:Orientation";
  const size_t at = xmp.find(name);
  const size_t digit = xmp.find_first_not_of("=\"'> \r\n", at + name.size());
  if (at != std::string::npos && digit != std::string::npos && xmp[digit] >= '2' && xmp[digit] <= '8')
    xmp[digit] = '1';
}

class UprightReader final : public ReaderView {
 public:
  UprightReader(std::shared_ptr<const Reader> stored, int orientation)
      : ReaderView(std::move(stored)), orientation_(orientation) {
    for (Part& part : parts_) {
      if (is_on_its_side(orientation)) {
        std::swap(part.display.x, part.display.y);
        if (part.metadata.dpi) *part.metadata.dpi *= part.pixel_aspect;
        part.pixel_aspect = 1 / part.pixel_aspect;
      }
      part.data = part.display;
      part.orientation = 1;
      part.block_rows = 1;
      reset_orientation(part.metadata.xmp);
    }
  }

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override {
    const Box& whole = parts_[part].display;
    std::vector<Plane> planes;
    for (const size_t channel : channels) {
      const Plane& source = stored_plane(part, channel);
      const Plane& plane = planes.emplace_back(source.type(), Box{whole.x, overlap(whole.y, rows)});
      if (plane.empty()) continue;
      const ptrdiff_t size = size_of(source.type());
      Strided walk = upright_walk({source.memory().host.get(), size, size * source.stride()}, source.box(),
                                  orientation_);
      walk.first += (plane.box().y.begin - whole.y.begin) * walk.down;
      copy_samples(walk, plane);
    }
    return planes;
  }

  uint64_t memory_needed() const override {
    return inner_->memory_needed() + 2 * Interleaved::bytes_for(parts_[0]);
  }

 private:
  const Plane& stored_plane(size_t part, size_t channel) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Plane>& planes = planes_[part];
    if (planes.empty()) {
      const Part& stored = inner_->parts()[part];
      require_memory(path(), memory_needed());
      planes = inner_->read_all(part, stored.display.y);
      for (Plane& plane : planes) plane = plane.framed(stored.display);
    }
    return planes[channel];
  }

  int orientation_;
  mutable std::mutex mutex_;
  mutable std::map<size_t, std::vector<Plane>> planes_;
};

class MovedReader final : public ReaderView {
 public:
  explicit MovedReader(std::shared_ptr<const Reader> stored) : ReaderView(std::move(stored)) {
    for (Part& part : parts_) {
      part.data = part.data.moved(-part.display.x.begin, -part.display.y.begin);
      part.display = at_origin(part.display);
    }
  }

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override {
    const Box& own = inner_->parts()[part].display;
    std::vector<Plane> planes = inner_->read(part, channels, rows.moved(own.y.begin));
    for (Plane& plane : planes) plane = plane.moved(-own.x.begin, -own.y.begin);
    return planes;
  }
};

}  // namespace

std::shared_ptr<const Reader> upright(std::shared_ptr<const Reader> stored, int orientation) {
  return orientation == 1 ? stored : std::make_shared<UprightReader>(std::move(stored), orientation);
}

std::shared_ptr<const Reader> at_origin(std::shared_ptr<const Reader> stored) {
  const Box& display = stored->parts()[0].display;
  return display.x.begin == 0 && display.y.begin == 0 ? stored
                                                      : std::make_shared<MovedReader>(std::move(stored));
}

Strided upright_walk(Strided stored, const Box& box, int orientation) {
  const auto is_one_of = [&](std::initializer_list<int> list) {
    return std::ranges::contains(list, orientation);
  };
  if (is_one_of({2, 3, 7, 8})) {
    stored.first += (box.width() - 1) * stored.across;
    stored.across = -stored.across;
  }
  if (is_one_of({3, 4, 6, 7})) {
    stored.first += (box.height() - 1) * stored.down;
    stored.down = -stored.down;
  }
  if (is_on_its_side(orientation)) std::swap(stored.across, stored.down);
  return stored;
}

}  // namespace glow
