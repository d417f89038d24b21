#include "render/reading/object_index.h"

#include <bit>

#include "render/reading/pixel_facts.h"

namespace glow {

ObjectSet objects_by_index(const GlowPictures& pictures, const SourceSettings& source, int frame_number,
                           const Box& frame, ThreadPool& pool) {
  const Picture& pass = *pictures.index_pass;
  const ChannelRef& channel = pass.colour[0];
  // As id_bits() has them: code values are divided by the top code.
  const float unit = is_coded(pass.type) ? static_cast<float>((1 << 8 * size_of(pass.type)) - 1) : 1;
  const bool is_integer = pass.type == SampleType::uint32;
  const auto id_of = [&](const Term& term) {
    const int number = *to_integer(term.name);
    return is_integer ? static_cast<uint32_t>(number)
                      : std::bit_cast<uint32_t>(static_cast<float>(number) / unit);
  };

  ObjectSet objects{pictures.index_pass_name, {{channel}}};
  std::set<uint32_t> wanted;
  for (const Term& term : source.ids) {
    objects.choose(id_of(term), term, frame_number);
    wanted.insert(id_of(term));
  }
  const IdsFound found =
      source.allow_unmatched ? IdsFound{wanted} : find_ids({&channel, 1}, wanted, frame, pool);
  for (const Term& term : source.ids) {
    if (found.wanted.contains(id_of(term))) continue;
    std::vector<std::string> numbers;
    numbers.reserve(found.others.size());
    for (const uint32_t id : found.others) {
      numbers.push_back(is_integer ? std::to_string(id)
                                   : fmt::format("{:g}", std::bit_cast<float>(id) * unit));
    }
    fail("{}: has no object with the index {}; others there are {} (or use --allow-unmatched)", pass.title,
         term.name, list_names(numbers));
  }
  return objects;
}

}  // namespace glow
