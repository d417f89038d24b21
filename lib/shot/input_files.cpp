#include "shot/input_files.h"

#include "io/cryptomatte.h"
#include "io/upright.h"

namespace glow {

std::string FileLayer::title() const {
  const std::string& path = file->reader->path();
  return file->layers.all().size() == 1 ? path : fmt::format("the layer {} of {}", layer->name, path);
}

std::shared_ptr<const Reader> InputFiles::open(const std::string& path,
                                               std::optional<bool> undeclared_alpha) {
  const auto frame = job_.movie_frames.find(path);
  const bool is_of_a_movie = frame != job_.movie_frames.end();
  if (!is_of_a_movie) watches_.emplace_back(path);
  const auto open_anew = [&] {
    if (is_of_a_movie) return frame->second;
    auto reader = open_image(path, {threads_, undeclared_alpha});
    for (const std::string& sidecar : job_.guard ? sidecars_of(*reader) : std::vector<std::string>{})
      job_.guard->will_read(sidecar);
    return reader;
  };
  if (!job_.decoded) return open_anew();
  return job_.decoded->get(
      fmt::format("{:?} {} {}", path, file_version(path), is_of_a_movie ? job_.frame.value_or(0) : 0),
      open_anew);
}

void InputFiles::check_unchanged() const {
  for (const FileWatch& watch : watches_) watch.check();
}

const InputFile& InputFiles::open_another(const std::string& path, const std::optional<Box>& covers) {
  const auto known = std::ranges::find_if(
      files_, [&](const InputFile& file) { return file.reader->path() == path && file.covers == covers; });
  if (known != files_.end()) return *known;
  const auto stored = at_origin(open(path));
  InputFile& file = files_.emplace_back(upright(stored, stored->parts()[0].orientation));
  file.layers.prefer(view_);
  file.covers = covers;
  return file;
}

ChannelRef InputFiles::want(const InputFile& file, const ChannelAddress& address) {
  using enum Stream::Fit;
  const Stream::Fit allowed = job_.fit_mask ? stretched_to_beauty : beauty;
  FileStream& stream =
      streams_
          .try_emplace({&file, address.part}, *file.reader, address.part, file.covers.value_or(display_),
                       file.covers ? stretched_to_each_cell : allowed)
          .first->second;
  stream.want(address.channel);
  return {&stream, address.channel};
}

int InputFiles::block_rows() const {
  int rows = 1;
  for (const auto& [key, stream] : streams_) rows = std::max(rows, stream.part().block_rows);
  return rows;
}

uint64_t InputFiles::memory_needed(int rows_in_flight) const {
  uint64_t bytes = 0;
  for (const InputFile& file : files_) bytes += file.reader->memory_needed();
  // As stored, as decompressed, and as planes.
  for (const auto& [key, stream] : streams_)
    bytes += 3 * stream.row_bytes() * std::min(rows_in_flight, stream.part().data.height());
  return bytes;
}

Picture InputFiles::picture(const InputFile& file, const ChannelAddress& address, std::string title) {
  return {.title = std::move(title),
          .colour = grey(want(file, address)),
          .type = file.reader->parts()[address.part].channels[address.channel].type};
}

Picture InputFiles::picture(const FileLayer& layer) {
  if (!layer.layer->colour) fail("{}: has neither R, G and B nor one grey channel", layer.title());
  const auto channel = [&](size_t index) { return want(*layer.file, {layer.layer->part, index}); };
  const auto [red, green, blue] = *layer.layer->colour;
  const Part& part = layer.part();
  return {.title = layer.title(),
          .colour = {channel(red), channel(green), channel(blue)},
          .alpha = layer.layer->alpha ? std::optional(channel(*layer.layer->alpha)) : std::nullopt,
          .type = layer.type(),
          .bits = part.bits,
          .space = stored_space(layer),
          .is_straight = part.unassociated_alpha,
          .area = part.data.area()};
}

FileLayer picture_in(const InputFile& file) {
  const Layer* layer = file.layers.main("a file of one layer");
  if (!layer) fail("{}: has no colour layer; its layers are {}", file.reader->path(), file.layers.names());
  return {&file, layer};
}

}  // namespace glow
