#include "render/reading/pixel_facts.h"

#include <atomic>
#include <functional>
#include <mutex>

#include "render/pixels/survey.h"

namespace glow {
namespace {

/// What a renderer's rounding takes from an opaque pixel.
constexpr float alpha_rounding = 0.002F;

bool any_band(const Stream& stream, const Box& frame, ThreadPool& pool,
              const std::function<bool(Band&)>& decides) {
  const std::vector<Range> bands = cut(frame.y, round_up(32, stream.facts().block_rows));
  // From the middle outwards where a file allows it, because the top of a frame is so often empty.
  const size_t middle = bands.size() / 2;
  const auto outwards = [&](size_t i) { return i % 2 == 0 ? middle + i / 2 : middle - (i + 1) / 2; };
  std::atomic<bool> decided = false;
  pool.for_each(bands.size(), [&](size_t i) {
    Band band(bands[stream.facts().can_seek ? outwards(i) : i]);
    if (!decided && decides(band)) decided = true;
  });
  return decided;
}

}  // namespace

MaskIs guess_mask(const Picture& mask, const Box& frame, ThreadPool& pool) {
  const Stream& stream = *mask.colour[0].stream;
  // Float files get the tolerance of 10 bits, which is a half's step at 1.
  const int bits = mask.bits > 0 ? mask.bits : 10;
  const float code = 1.01F / static_cast<float>((1 << bits) - 1);
  std::atomic<bool> is_black = true;
  const bool is_light = any_band(stream, frame, pool, [&](Band& band) {
    const RgbPlanes colour = of_one_type(band[mask.colour]);
    // Most bands of a mask are black, and a CPU can tell that far more quickly.
    if (!colour[0].memory().gpu && glow::is_black(colour)) return false;
    const Extremes found = extremes_of(colour);
    if (found.highest > 2 * code) is_black = false;
    return found.colourfulness > code || found.highest > brightest_matte;
  });
  if (is_light) return MaskIs::light;
  return is_black ? MaskIs::black : MaskIs::matte;
}

AlphaIs guess_alpha(const Picture& picture, bool may_be_glow_map, const Box& frame, ThreadPool& pool) {
  const ChannelRef& alpha = *picture.alpha;
  std::optional<AlphaCounts> counts;
  std::mutex mutex;
  any_band(*alpha.stream, frame, pool, [&](Band& band) {
    if (is_opaque(band[alpha], alpha_rounding)) return false;
    AlphaCounts found = count_alpha(band[picture.colour], band[alpha]);
    const std::scoped_lock lock(mutex);
    counts = found += counts.value_or(AlphaCounts{});
    return false;
  });
  if (!counts) return AlphaIs::opaque;
  const auto [clear, coloured, detailed, outside] = *counts;
  // A few stray pixels do not make it a depth pass.
  if (outside > picture.area / 100) return AlphaIs::data;
  if (clear == 0) return AlphaIs::transparency;
  if (2 * coloured <= clear) return AlphaIs::cut_out;
  if (may_be_glow_map && outside == 0) return AlphaIs::glow_map;
  // A sprite often has a flat colour or its own smeared edge under alpha 0, but not detail.
  const bool hides_a_picture = 8 * detailed > clear || clear == picture.area;
  return picture.is_straight && hides_a_picture ? AlphaIs::hiding : AlphaIs::cut_out;
}

bool is_opaque(const ChannelRef& alpha, const Box& frame, ThreadPool& pool) {
  return !any_band(*alpha.stream, frame, pool,
                   [&](Band& band) { return !is_opaque(band[alpha], alpha_rounding); });
}

IdsFound find_ids(std::span<const ChannelRef> channels, const std::set<uint32_t>& wanted, const Box& frame,
                  ThreadPool& pool) {
  constexpr size_t most_others = 40;
  IdsFound found;
  std::mutex mutex;
  any_band(*channels[0].stream, frame, pool, [&](Band& band) {
    std::set<uint32_t> seen;
    for (const ChannelRef& channel : channels) seen.merge(std::set(band.ids_in(channel)));
    const std::scoped_lock lock(mutex);
    for (const uint32_t id : seen) (wanted.contains(id) ? found.wanted : found.others).insert(id);
    while (found.others.size() > most_others) found.others.erase(std::prev(found.others.end()));
    return found.wanted.size() == wanted.size();
  });
  return found;
}

}  // namespace glow
