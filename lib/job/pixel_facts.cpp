#include "job/pixel_facts.h"

#include <atomic>
#include <functional>
#include <mutex>

#include "engine/survey.h"

namespace glow {
namespace {

bool any_band(const Stream& stream, const Box& frame, ThreadPool& pool,
              const std::function<bool(Band&)>& decides) {
  const std::vector<Range> bands = cut(frame.y, round_up(32, stream.part().block_rows));
  // From the middle outwards, because the top of a frame is so often empty.
  const size_t middle = bands.size() / 2;
  std::atomic<bool> decided = false;
  pool.for_each(bands.size(), [&](size_t i) {
    Band band(bands[i % 2 == 0 ? middle + i / 2 : middle - (i + 1) / 2]);
    if (!decided && decides(band)) decided = true;
  });
  return decided;
}

}  // namespace

bool looks_like_a_matte(const ChannelRefs& colour, const Box& frame, ThreadPool& pool) {
  constexpr float brightest_matte = 1.25F;
  const Stream& stream = *colour[0].stream;
  // A half's step at 1 serves for float files.
  const int bits = stream.part().bits > 0 ? stream.part().bits : 10;
  const float code = 1.01F / static_cast<float>((1 << bits) - 1);
  return !any_band(stream, frame, pool, [&](Band& band) {
    const Extremes found = extremes_of(of_one_type({band[colour[0]], band[colour[1]], band[colour[2]]}));
    return found.colourfulness > code || found.highest > brightest_matte;
  });
}

bool is_opaque(const ChannelRef& alpha, const Box& frame, ThreadPool& pool) {
  constexpr float rounding = 0.002F;
  return !any_band(*alpha.stream, frame, pool, [&](Band& band) {
    const Plane& plane = band[alpha];
    return extremes_of(grey(plane.type() == SampleType::half ? plane : to_float(plane))).furthest_from_one >
           rounding;
  });
}

IdsFound find_ids(std::span<const ChannelRef> channels, const std::set<uint32_t>& wanted, const Box& frame,
                  ThreadPool& pool) {
  constexpr size_t most_others = 40;
  IdsFound found;
  std::mutex mutex;
  any_band(*channels[0].stream, frame, pool, [&](Band& band) {
    std::set<uint32_t> seen;
    for (const ChannelRef& channel : channels) {
      const Plane ids = id_bits(band[channel]);
      for (int y = ids.box().y.begin; y < ids.box().y.end; ++y) {
        const auto row = ids.row<const uint32_t>(y);
        for (size_t x = 0; x < row.size(); ++x) {
          if (x == 0 || row[x] != row[x - 1]) seen.insert(row[x]);
        }
      }
    }
    const std::scoped_lock lock(mutex);
    for (const uint32_t id : seen) (wanted.contains(id) ? found.wanted : found.others).insert(id);
    while (found.others.size() > most_others) found.others.erase(std::prev(found.others.end()));
    return found.wanted.size() == wanted.size();
  });
  return found;
}

}  // namespace glow
