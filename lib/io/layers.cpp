#include "io/layers.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

// What renderers call their passes, in lower case and without blanks or underscores. The first found is
// taken.
constexpr std::string_view beauty_roles = "rgba,rgb,beauty,combined,ci,c,finalimage,main,rgbcolor";
constexpr std::string_view emission_roles =
    "emission,emit,selfillum,vrayselfillumination,selfillumination,emissive,blenderemission,combinedemission,"
    "cemission,rgbaemission,emitters,directemission";
constexpr std::string_view index_roles = "indexob,objectindex,objectid,vrayobjectid,objid,id";
constexpr std::string_view depth_roles = "depth,z,zdepth,vrayzdepth,depthz,pz";

/// What stands before and after the last dot.
std::pair<std::string, std::string> split_at_last_dot(const std::string& name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string::npos) return {"", name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

bool is_luminance(const std::string& channel_name) {
  return lower(split_at_last_dot(channel_name).second) == "y";
}

void assign_components(Layer& layer, const Part& part) {
  std::array<std::optional<size_t>, 4> found;
  for (const size_t channel : layer.channels) {
    const auto component = component_of(part.channels[channel].name);
    if (component && !found[*component]) found[*component] = channel;
  }
  std::vector<size_t> others = layer.channels;
  if (found[3] && others.size() > 1) std::erase(others, *(layer.alpha = found[3]));
  if (found[0] && found[1] && found[2]) {
    layer.colour = {*found[0], *found[1], *found[2]};
  } else if (others.size() == 1) {
    layer.colour = {others[0], others[0], others[0]};
  }
}

std::string bare_name(const Layer& layer, const Part& part) {
  if (!part.name.empty()) return part.name;
  if (!layer.colour) return "RGBA";
  return (layer.is_grey() ? part.channels[(*layer.colour)[0]].name : "RGB") + (layer.alpha ? "A" : "");
}

std::vector<Layer> layers_of(const Part& part, size_t index) {
  const auto is_bare_component = [](const Channel& channel) {
    return !channel.name.contains('.') && component_of(channel.name).value_or(3) < 3;
  };
  const bool has_bare_colour = std::ranges::any_of(part.channels, is_bare_component);
  std::vector<Layer> layers;
  for (size_t channel = 0; channel < part.channels.size(); ++channel) {
    const std::string& name = part.channels[channel].name;
    std::string group = split_at_last_dot(name).first;
    // A bare channel that is no colour, such as Z, is a layer of its own unless the part is named for it.
    const bool is_colour = component_of(name) || (is_luminance(name) && !has_bare_colour);
    if (group.empty() && !is_colour && (part.name.empty() || part.channels.size() > 1)) group = name;
    auto layer = std::ranges::find(layers, group, &Layer::name);
    if (layer == layers.end()) layer = layers.insert(layers.end(), {group, group.empty(), index});
    layer->channels.push_back(channel);
  }
  for (Layer& layer : layers) assign_components(layer, part);
  const auto bare = std::ranges::find(layers, true, &Layer::is_bare);
  if (bare == layers.end()) return layers;

  bare->name = bare_name(*bare, part);
  // RenderMan's "a" stands apart from its "Ci".
  if (bare->channels.size() == 1 && component_of(part.channels[bare->channels[0]].name) == 3U) {
    for (Layer& layer : layers) {
      if (lower(layer.name) == "ci" && !layer.alpha) layer.alpha = bare->channels[0];
    }
  }
  return layers;
}

/// A name that a file holds in Latin-1 is typed in UTF-8, and in any case.
std::string folded(std::string_view name) { return lower(to_utf8(name)); }

}  // namespace

std::optional<size_t> component_of(std::string_view channel_name) {
  constexpr std::array<std::string_view, 8> names{"r", "g", "b", "a", "red", "green", "blue", "alpha"};
  const auto* found = std::ranges::find(names, lower(channel_name.substr(channel_name.rfind('.') + 1)));
  return found == names.end() ? std::nullopt : std::optional<size_t>((found - names.begin()) % 4);
}

Layers::Layers(const Reader& reader) : reader_(reader) {
  for (size_t part = 0; part < reader.parts().size(); ++part) {
    std::ranges::move(layers_of(reader.parts()[part], part), std::back_inserter(layers_));
  }
}

std::string Layers::names() const {
  std::vector<std::string> names;
  std::ranges::transform(layers_, std::back_inserter(names), &Layer::name);
  return list_names(names);
}

template <class Predicate>
Layers::Candidates Layers::where(const Predicate& predicate) const {
  Candidates found;
  for (const Layer& layer : layers_) {
    if (predicate(layer)) found.push_back(&layer);
  }
  return found;
}

Layers::Meaning Layers::meaning(const Layer& layer) const {
  const Part& part = reader_.parts()[layer.part];
  Meaning result{.view = part.view};
  std::string name = layer.name;
  for (const std::string& view : part.views) {
    if (name == view) return {"", "rgba", view, ""};
    if (name.ends_with("." + view) || name.ends_with("_" + view) || name.ends_with("-" + view)) {
      name.resize(name.size() - view.size() - 1);
      result.view = view;
    }
  }
  result.stem = name;
  std::tie(result.group, result.role) = split_at_last_dot(name);
  result.role = lower(result.role);
  std::erase_if(result.role, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return result;
}

const Layer* Layers::only(Candidates candidates, std::string_view what, std::string_view option) const {
  const auto is_other_view = [&](const Layer* layer) { return meaning(*layer).view != view_; };
  if (!view_.empty() && !std::ranges::all_of(candidates, is_other_view))
    std::erase_if(candidates, is_other_view);
  if (candidates.size() < 2) return candidates.empty() ? nullptr : candidates[0];
  std::vector<std::string> names;
  for (const Layer* layer : candidates) {
    const bool shares_name = std::ranges::count(candidates, layer->name, &Layer::name) > 1;
    names.push_back(shares_name ? reader_.parts()[layer->part].name + "." + layer->name : layer->name);
  }
  fail("{}: {} could be any of {}; choose one with {}", reader_.path(), what, list_names(names), option);
}

const Layer* Layers::named(std::string_view name) const {
  const std::string wanted = folded(name);
  const auto part_name = [&](const Layer& layer) { return folded(reader_.parts()[layer.part].name); };
  for (const Candidates& found :
       {where([&](const Layer& layer) { return layer.name == name; }),
        where([&](const Layer& layer) { return folded(layer.name) == wanted; }),
        where([&](const Layer& layer) { return part_name(layer) + "." + folded(layer.name) == wanted; }),
        where([&](const Layer& layer) { return part_name(layer) == wanted; }),
        where([&](const Layer& layer) { return folded(layer.name).ends_with("." + wanted); }),
        where(
            [&](const Layer& layer) { return ("." + folded(meaning(layer).stem)).ends_with("." + wanted); }),
        where([&](const Layer& layer) {
          return layer.is_bare && is_listed("rgba,rgb", wanted) && !layer.is_grey();
        })}) {
    if (!found.empty()) return only(found, fmt::format("'{}'", name), "its whole name");
  }
  return nullptr;
}

const Layer* Layers::main(std::string_view option) const {
  // Any further layers are a TIFF's spare channels, or its later pages.
  if (!reader_.format().is_exr()) return layers_.data();
  const auto is_picture = [&](const Layer& layer) {
    return layer.colour && !lower(layer.name).contains("crypto");
  };
  const auto is_rgb = [&](const Layer& layer) { return is_picture(layer) && !layer.is_grey(); };
  const auto is_pass = [&](const Layer& layer) { return is_listed(emission_roles, meaning(layer).role); };
  const auto is_beauty = [&](const Layer& layer) {
    return is_rgb(layer) && is_listed(beauty_roles, meaning(layer).role);
  };
  for (Candidates found :
       {where([&](const Layer& layer) {
          return is_beauty(layer) && layer.is_bare && meaning(layer).group.empty();
        }),
        // What Blender's compositor made is the finished picture.
        where([&](const Layer& layer) { return is_beauty(layer) && meaning(layer).group == "Composite"; }),
        where(is_beauty), where([&](const Layer& layer) {
          return is_rgb(layer) && layer.is_bare && layer.part == 0 && !is_pass(layer);
        }),
        where([&](const Layer& layer) { return is_rgb(layer) && !is_pass(layer); }),
        where([&](const Layer& layer) { return is_picture(layer) && layer.is_bare && !is_pass(layer); }),
        where(is_rgb), where(is_picture)}) {
    if (found.empty()) continue;
    // Of a stereo pair, the first view.
    const std::string view = meaning(*found[0]).view;
    std::erase_if(found, [&](const Layer* layer) { return meaning(*layer).view != view; });
    return only(found, "the picture", option);
  }
  return nullptr;
}

const Layer* Layers::pass(std::string_view roles, const Layer* beauty, std::string_view what,
                          std::string_view option) const {
  const Meaning picture = beauty ? meaning(*beauty) : Meaning{};
  const bool any_group = picture.group.empty() || picture.group == "Composite";
  for (const std::string_view role : split(roles, ',')) {
    const Candidates found = where([&](const Layer& layer) {
      const Meaning own = meaning(layer);
      return layer.colour && own.role == role &&
             (any_group || own.group.empty() || own.group == picture.group) &&
             (picture.view.empty() || own.view.empty() || own.view == picture.view);
    });
    if (!found.empty()) return only(found, what, option);
  }
  return nullptr;
}

const Layer* Layers::emission(const Layer* beauty) const {
  return pass(emission_roles, beauty, "the emission", "--glow-layer");
}

const Layer* Layers::object_index(const Layer* beauty) const {
  return pass(index_roles, beauty, "the object index", "--id-layer");
}

const Layer* Layers::depth(const Layer* beauty) const {
  return pass(depth_roles, beauty, "the depth", "--depth");
}

std::optional<ChannelAddress> Layers::channel(std::string_view name, const Layer* preferred) const {
  const std::vector<Part>& parts = reader_.parts();
  const bool is_one_letter = !name.contains('.') && component_of(name);
  if (preferred && preferred->colour && is_one_letter) {
    const size_t component = *component_of(name);
    if (component < 3) return ChannelAddress{preferred->part, (*preferred->colour)[component]};
    if (preferred->alpha) return ChannelAddress{preferred->part, *preferred->alpha};
  }
  const std::string wanted = folded(name);
  Candidates in_order = where([](const Layer&) { return true; });
  std::ranges::stable_partition(in_order, [&](const Layer* layer) { return meaning(*layer).view == view_; });
  for (const Layer* candidate : in_order) {
    const Layer& layer = *candidate;
    for (const size_t channel : layer.channels) {
      const std::string own = folded(parts[layer.part].channels[channel].name);
      if (own == wanted || folded(parts[layer.part].name) + "." + own == wanted)
        return ChannelAddress{layer.part, channel};
    }
  }
  const Layer* layer = named(name);
  if (layer && layer->is_grey()) return ChannelAddress{layer->part, (*layer->colour)[0]};
  return std::nullopt;
}

}  // namespace glow
