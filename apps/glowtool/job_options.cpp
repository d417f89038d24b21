#include "job_options.h"

#include "base/error.h"
#include "job/load_look.h"
#include "look/values.h"

namespace glow::app {

using Text = const std::string&;
using Times = Parser::Times;

void JobOptions::add_inputs(Parser& parser) {
  parser.positional("BEAUTY", job_.beauty);
  parser.positional("MASK", job_.mask);
  parser.group("Input");
  parser.option("--beauty-layer", "NAME", "The layer of BEAUTY that receives the glow.", job_.beauty_layer);
  parser.option("--protect", "MATTE",
                "Hold the glow back from a foreground object: a matte file, or a channel of the inputs.",
                job_.protect);
  parser.flag("--fit-mask", "Stretch a mask of another size to fit the beauty.", job_.fit_mask);
  parser.option("--colorspace", "NAME",
                "The inputs' colour space, in place of what they say: linear, sRGB, Rec709, gamma2.2, "
                "Cineon, ACEScg or any of OpenColorIO's.",
                job_.colour_space);
}

void JobOptions::add_look(Parser& parser) {
  parser.group(look_fields().front().group);
  parser.option("--look", "NAME|FILE",
                "A built-in look, a look file or an earlier EXR output. Other options win over it.",
                look_name_);
  for (const Field& field : look_fields()) {
    const std::string name = fmt::format("--{}", field.name);
    const auto set = [this, &field, name](Text value) { settings_.push_back({&field, value, name}); };
    parser.group(field.group);
    if (field.access.kind == Field::Kind::flag) {
      parser.flag(name, field.help, set);
      continue;
    }
    const std::string usual = field.access.get(Look{});
    parser.option(name, field.placeholder,
                  usual.empty() ? std::string(field.help) : fmt::format("{} Default: {}.", field.help, usual),
                  set, field.access.terms ? Times::repeatedly : Times::once);
  }
}

void JobOptions::add_outputs(Parser& parser) {
  parser.group("Output");
  parser.option(
      "-o,--output", "OUT", "Where to write; the extension picks the format. Repeatable.",
      [this](Text path) { job_.outputs.push_back(path); }, Times::repeatedly);
  parser.option("--show", "WHAT",
                "What OUT holds: result, source, glow, octave:K or buffers (a contact sheet).",
                [this](Text what) { job_.show = parse_show(what); });
  parser.option(
      "--wedge", "FIELD=A,B,...",
      "A contact sheet of a setting's values; two make a grid. Separate values that hold commas with ;.",
      [this](Text wedge) { job_.wedges.push_back(parse_wedge(wedge)); }, Times::repeatedly);
  parser.option("--glow-out", "FILE", "Also write the glow alone.", job_.glow_out);
  parser.option("--add-layer", "NAME", "Also put the glow alone into an EXR output, as this layer.",
                job_.add_layer);
  parser.option("--type", "uint8|uint16|half|float", "The pixel type. Default: the beauty's.",
                [this](Text type) {
                  job_.type = static_cast<SampleType>(parse_choice(type, "uint8|uint16|half|float"));
                });
  parser.option("--compression", "NAME[:LEVEL]", "Default: the beauty's where that is lossless, else ZIP.",
                [this](Text name) { job_.compression = parse_compression(name); });
  parser.option("--view", "NAME",
                "The OpenColorIO view for integer outputs, or default. Without it they clip and are sRGB.",
                job_.view);
  parser.option("--alpha", "auto|keep|opaque", "Whether OUT keeps the beauty's alpha.", [this](Text choice) {
    job_.alpha = static_cast<AlphaChoice>(parse_choice(choice, "auto|keep|opaque"));
  });
}

void JobOptions::add_sequence(Parser& parser) {
  parser.group("Sequences (####, %04d or $F4 in a file name is the frame number)");
  parser.option("--frames", "RANGES", "Such as 1001-1100x2,1200. Default: those on disk.",
                [this](Text text) { frames_ = parse_frames(text); });
  parser.option("--frame", "N", "The frame number of a still, for animation.",
                [this](Text text) { job_.frame = parse_integer(text); });
  parser.option("--shard", "K/N", "Only the Kth of N parts of the frames, from 1.",
                [this](Text text) { shard_ = parse_shard(text); });
  parser.flag("--skip-existing", "Leave frames whose outputs are there already.", skip_existing);
  parser.option(
      "--progress", "STYLE", "auto, bar, lines, none, or the lines that deadline, tractor or openjd reads.",
      [this](Text style) {
        progress =
            static_cast<ProgressStyle>(parse_choice(style, "auto|bar|lines|none|deadline|tractor|openjd"));
      });
}

void JobOptions::add_device(Parser& parser) {
  parser.option("--device", "DEVICE",
                "cpu, cuda[:N], opencl[:N], or auto for the first real GPU that works. Default: cpu.",
                [this](Text name) { job_.device = parse_device(name); });
}

FrameJob JobOptions::job() const {
  if (job_.beauty.empty())
    fail_usage("there is no input; try glowtool beauty.exr mask.exr -o out.exr, or --help");
  FrameJob job = job_;
  job.look = with_settings(
      look_name_.empty() ? Look{} : with_context("--look", [&] { return load_look(look_name_); }), settings_);
  return job;
}

Sequence JobOptions::sequence() const {
  if (job_.frame && !frames_.empty()) fail_usage("--frame and --frames cannot be used together");
  return {job(), frames_, shard_};
}

}  // namespace glow::app
