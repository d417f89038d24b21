#include "job_options.h"

#include <algorithm>
#include "base/error.h"
#include "look/values.h"
#include "shot/load_look.h"

namespace glow::app {

using Text = const std::string&;
using Times = Parser::Times;

namespace {

/// What `field` would need to have an effect, or nothing if it has one.
std::string_view lack_of(const Field& field, const Look& look, const FrameJob& job) {
  const std::string_view name = field.name;
  if (!field.applies_to(look) && field.group == find_field("streaks").group)
    return "the lens effect that it belongs to";
  const bool picks_objects = !look.cryptos.empty() || !look.ids.empty();
  const bool chooses =
      !job.mask.empty() || picks_objects || !look.glow_layers.empty() || !look.mask_channel.empty();
  if (name == "glow-in-alpha" && look.glow_in_alpha && chooses)
    return "a job with no MASK and no other source";
  if (name == "id-layer" && look.ids.empty()) return "--id";
  if (name == "allow-unmatched" && !picks_objects) return "--crypto or --id";
  if ((name == "mask-as" || name == "mask-alpha") && look.full_frame)
    return "a mask, which --full-frame does not use";
  const auto has_threshold = [](const Term& term) { return term.threshold.has_value(); };
  const bool thresholds = look.threshold || look.full_frame || !chooses || !look.speculars.empty() ||
                          std::ranges::any_of(look.cryptos, has_threshold) ||
                          std::ranges::any_of(look.ids, has_threshold) ||
                          std::ranges::any_of(look.glow_layers, has_threshold);
  return name == "knee" && !thresholds ? "--threshold" : "";
}

/// These are no error, so that one script can serve for many looks.
void warn_of_idle_options(const FrameJob& job, std::span<const Setting> settings, Console& console) {
  const std::vector<Look> looks = job.looks();
  for (const Setting& setting : settings) {
    const auto lack = [&](const Look& look) { return lack_of(*setting.field, look, job); };
    if (std::ranges::none_of(looks, &std::string_view::empty, lack))
      console.warn(fmt::format("{} has no effect: it needs {}", setting.origin, lack(looks[0])));
  }
  if (job.fit_mask && job.files_read().size() == 1) console.warn("--fit-mask has no effect: it needs a MASK");
}

}  // namespace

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
  parser.option("--assume", "WHAT=ANSWER,...",
                "Answers in place of guesses from the pixels, as info prints them: mask=matte|light, "
                "alpha=opaque|transparency|cut-out|glow-map|data.",
                [this](Text text) { job_.assumed = Guesses::parse(text); });
}

void JobOptions::add_look(Parser& parser) {
  parser.group(look_fields().front().group);
  parser.option(
      "--look", "NAME|FILE",
      "A built-in look, a look file or an earlier EXR output. Other options win over it.",
      [this](Text name) {
        if (!look_name_.empty()) fail_usage("is given twice, and a job has one look");
        look_name_ = name;
      },
      Times::repeatedly);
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
  parser.flag("--skip-existing",
              "Leave frames whose outputs are there already, unless other settings made them.",
              skip_existing);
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

FrameJob JobOptions::job(Context& context) const {
  if (job_.beauty.empty())
    fail_usage("there is no input; try glowtool beauty.exr mask.exr -o out.exr, or --help");
  FrameJob job = job_;
  job.guard = &context.guard;
  job.look = with_settings(
      look_name_.empty() ? Look{} : with_context("--look", [&] { return load_look(look_name_, job.guard); }),
      settings_);
  check_conflicts(settings_, job.look);
  if (!job.wedges.empty()) check_options(job);
  warn_of_idle_options(job, settings_, context.console);
  return job;
}

Sequence JobOptions::sequence(Context& context) const {
  if (job_.frame && !frames_.empty()) fail_usage("--frame and --frames cannot be used together");
  return {job(context), frames_, shard_};
}

}  // namespace glow::app
