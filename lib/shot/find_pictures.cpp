#include "shot/find_pictures.h"

#include <fmt/ranges.h>

#include "look/look_file.h"
#include "shot/cryptomatte_names.h"
#include "shot/find_images.h"

namespace glow {
namespace {

using MaskKind = GlowPictures::MaskKind;

/// Finds the layers for one glow's source.
class LayerFinder {
 public:
  LayerFinder(Inputs& inputs, const GlowSettings& glow, bool mask_has_a_use)
      : inputs_(inputs),
        source_(glow.source),
        needs_depth_(glow.needs_depth()),
        mask_has_a_use_(mask_has_a_use) {}

  GlowPictures find(int frame, ThreadPool& pool, Report& report) {
    if (!source_.excluded.empty()) {
      NamedObjects objects =
          find_named({"--exclude", source_.excluded, source_.allow_unmatched}, frame, pool, report);
      found_.excluded = std::move(objects.sets);
      mask_has_a_use_ = mask_has_a_use_ || objects.uses_mask;
    }
    if (needs_depth_ && !names_a_file(source_.depth)) find_depth();
    if (!source_.ignores_masks()) {
      find_objects(frame, pool, report);
      find_mask();
    }
    for (const Term& term : source_.speculars) {
      if (!names_a_file(term.name)) add_layer(term.name, "--specular");
    }
    return std::move(found_);
  }

 private:
  NamedObjects find_named(const ObjectNames& names, int frame, ThreadPool& pool, Report& report) {
    NamedObjects objects = objects_by_name(inputs_, names, frame, pool);
    std::ranges::move(objects.notes, std::back_inserter(report.notes));
    return objects;
  }

  void find_depth() {
    const std::string& name = source_.depth;
    for (const InputFile* file : inputs_.files()) {
      const Layer* layer =
          name.empty() ? file->layers.depth(inputs_.beauty_in(*file)) : file->layers.named(name);
      std::optional<ChannelAddress> address =
          name.empty() ? std::nullopt : file->layers.channel(name, nullptr);
      if (layer && layer->colour) address = {layer->part, (*layer->colour)[0]};
      if (!address) continue;
      depth_layer_ = layer;
      found_.depth = inputs_.picture(*file, *address, "the depth");
      return;
    }
    const InputFile& file = *inputs_.files()[0];
    fail("{}: has no depth layer{}; name a file or one of {} with --depth", file.reader->path(),
         name.empty() ? "" : fmt::format(" '{}'", name), file.layers.names());
  }

  void find_objects(int frame, ThreadPool& pool, Report& report) {
    if (!source_.cryptos.empty()) {
      NamedObjects objects =
          find_named({"--crypto", source_.cryptos, source_.allow_unmatched}, frame, pool, report);
      found_.objects = std::move(objects.sets);
      mask_holds_objects_ = objects.uses_mask;
    }
    if (source_.ids.empty()) return;
    const FileLayer pass = find_index_pass();
    found_.index_pass =
        inputs_.picture(*pass.file, {pass.layer->part, (*pass.layer->colour)[0]}, pass.title());
    found_.index_pass_name = pass.layer->name;
    mask_holds_objects_ = mask_holds_objects_ || pass.file == inputs_.mask();
  }

  FileLayer find_index_pass() const {
    const std::string& name = source_.id_layer;
    for (const InputFile* file : inputs_.files()) {
      const Layer* layer =
          name.empty() ? file->layers.object_index(inputs_.beauty_in(*file)) : file->layers.named(name);
      if (layer && layer->colour) return {file, layer};
    }
    const InputFile& file = *inputs_.files()[0];
    // A pass in a file of its own has no telling name.
    if (name.empty() && inputs_.mask() && file.layers.all().size() == 1 && file.layers.all()[0].colour) {
      return {&file, file.layers.all().data()};
    }
    fail("{}: has no object-index layer{}; name one of {} with --id-layer", file.reader->path(),
         name.empty() ? "" : fmt::format(" '{}'", name), file.layers.names());
  }

  FileLayer add_layer(const std::string& name, std::string_view option) {
    std::vector<std::string> lists;
    for (const InputFile* file : inputs_.files()) {
      if (const Layer* layer = file->layers.named(name)) {
        found_.layers.emplace(name, inputs_.picture({file, layer}));
        return {file, layer};
      }
      lists.push_back(fmt::format("{} has {}", file->reader->path(), file->layers.names()));
    }
    fail("{}: there is no layer '{}'; {}", option, name, fmt::join(lists, "; "));
  }

  void find_mask() {
    // A MASK that gives layers or identifiers is their container, and not a mask as well.
    bool is_container = mask_holds_objects_ && source_.mask_as != MaskAs::light;
    for (const Term& term : source_.glow_layers)
      is_container = add_layer(term.name, "--glow-layer").file == inputs_.mask() || is_container;

    if (!source_.mask_channel.empty()) return set_mask(mask_channel(), MaskKind::channel);
    if (const FileLayer mask = is_container ? FileLayer{} : mask_layer())
      return set_mask(inputs_.picture(mask), mask.layer == mask.file->layers.emission(nullptr)
                                                 ? MaskKind::emission
                                                 : MaskKind::picture);
    if (source_.picks_objects() || !source_.glow_layers.empty() || source_.glow_in_alpha) return;

    const FileLayer& beauty = inputs_.beauty();
    const Layer* emission = beauty.file->layers.emission(beauty.layer);
    if (emission && emission != beauty.layer)
      set_mask(inputs_.picture({beauty.file, emission}), MaskKind::emission);
  }

  void set_mask(Picture mask, MaskKind kind) {
    found_.mask = std::move(mask);
    found_.mask_kind = kind;
  }

  /// What in MASK is the mask, if anything.
  FileLayer mask_layer() const {
    const InputFile* file = inputs_.mask();
    if (!file) return {};
    const Layer* layer = file->layers.emission(nullptr);
    if (layer || mask_holds_objects_) return {file, layer};
    layer = file->layers.main("--glow-layer or --mask-channel");
    // A file of depth or identifiers alone is given only for those.
    if (layer ? layer == depth_layer_ : mask_has_a_use_) return {};
    const std::string& unreadable = file->reader->parts()[0].unreadable;
    if (!layer && !unreadable.empty()) fail("{}: {}", file->reader->path(), unreadable);
    if (!layer) {
      fail("{}: has no colour layer to be the mask; its layers are {}; use --crypto or --mask-channel",
           file->reader->path(), file->layers.names());
    }
    const auto is_this = [&](const Term& term) {
      return !names_a_file(term.name) && file->layers.named(term.name) == layer;
    };
    return {file, std::ranges::any_of(source_.speculars, is_this) ? nullptr : layer};
  }

  Picture mask_channel() {
    const InputFile& file = *inputs_.files()[0];
    const bool has_one_layer = file.layers.all().size() == 1;
    const Layer* preferred = has_one_layer ? file.layers.all().data() : inputs_.beauty_in(file);
    for (const InputFile* candidate : inputs_.files()) {
      // Only a layer's name falls back on the beauty: a letter that the mask lacks is a mistake.
      if (candidate != &file && component_of(source_.mask_channel) && !source_.mask_channel.contains('.'))
        break;
      const auto address =
          candidate->layers.channel(source_.mask_channel, candidate == &file ? preferred : nullptr);
      if (address)
        return inputs_.picture(
            *candidate, *address,
            fmt::format("the channel {} of {}", source_.mask_channel, candidate->reader->path()));
    }
    std::vector<std::string> names;
    for (const Part& part : file.reader->parts())
      std::ranges::transform(part.channels, std::back_inserter(names), &Channel::name);
    fail("{}: has no channel '{}'; its channels are {}", file.reader->path(), source_.mask_channel,
         list_names(names));
  }

  Inputs& inputs_;
  const SourceSettings& source_;
  bool needs_depth_;
  /// Other than as a mask.
  bool mask_has_a_use_;
  const Layer* depth_layer_ = nullptr;
  GlowPictures found_;
  bool mask_holds_objects_ = false;
};

/// A file, or a channel of the inputs.
Picture find_holdout(Inputs& inputs, const std::string& name) {
  const std::string title = "--protect: " + name;
  if (names_a_file(name)) {
    Picture matte = inputs.picture(picture_in(inputs.open_another(name)));
    matte.title = title;
    return matte;
  }
  for (const InputFile* file : inputs.files()) {
    if (const auto address = file->layers.channel(name, inputs.beauty_in(*file)))
      return inputs.picture(*file, *address, title);
  }
  fail("--protect: '{}' is neither an image file nor a channel; the layers are {}", name,
       inputs.files()[0]->layers.names());
}

/// Our own halos lie under alpha 0, and so does the sky of a render with other passes.
bool may_be_glow_map(const FileLayer& beauty) {
  const Part& part = beauty.part();
  const bool is_our_own = !part.metadata.stamp.empty() || part.text.contains(std::string(look_attribute));
  return !part.unassociated_alpha && !is_our_own && beauty.file->layers.all().size() == 1;
}

}  // namespace

Pictures find_pictures(Inputs& inputs, const FrameJob& job, const Look& look, RenderContext& context,
                       Report& report) {
  Pictures pictures{.geometry = inputs.geometry(),
                    .beauty = inputs.picture(inputs.beauty()),
                    .may_be_glow_map = may_be_glow_map(inputs.beauty()),
                    .mask_name = job.mask};
  bool mask_has_a_use = false;
  if (const auto pattern = protected_objects(job)) {
    const bool allow_unmatched =
        std::ranges::any_of(look.glows, &SourceSettings::allow_unmatched, &GlowSettings::source);
    NamedObjects objects =
        objects_by_name(inputs, {"--protect", std::array{Term{*pattern}}, allow_unmatched}, 0, context.pool);
    if (!objects.sets.empty()) pictures.held_out_objects = std::move(objects.sets[0]);
    std::ranges::move(objects.notes, std::back_inserter(report.notes));
    mask_has_a_use = objects.uses_mask;
  } else if (!job.protect.empty()) {
    pictures.holdout = find_holdout(inputs, job.protect);
  }
  for (const GlowSettings& glow : look.glows) {
    pictures.glows.push_back(
        LayerFinder(inputs, glow, mask_has_a_use).find(job.frame.value_or(0), context.pool, report));
    find_images(inputs, look, glow, pictures.cell_geometry(look), context, pictures.glows.back());
  }
  pictures.block_rows = inputs.block_rows();
  return pictures;
}

}  // namespace glow
