#include "job_options.h"

#include <algorithm>
#include <filesystem>
#include "base/error.h"
#include "base/text.h"
#include "io/files.h"
#include "look/idle_settings.h"
#include "look/values.h"
#include "shot/find_view.h"
#include "shot/look_reader.h"

namespace glow::app {

using Times = Parser::Times;

namespace {

void warn_of_idle_options(const FrameJob& job, std::span<const Setting> settings, Console& console) {
  std::vector<GlowSettings> glows;
  for (Look& look : job.looks()) std::ranges::move(look.glows, std::back_inserter(glows));
  const IdleScope scope{.has_mask = !job.mask.empty(),
                        .protects_objects = protected_objects(job).has_value()};
  for (Text warning : warnings_of_idle(settings, glows, scope)) console.warn(warning);
  if (job.fit_mask && job.files_read().size() == 1) console.warn("--fit-mask has no effect: it needs a MASK");
}

}  // namespace

Look load_look(const LookRequest& request, Context& context, const std::string& edited) {
  LookFile loaded = request.load(look_reader([&](Text path) {
    if (edited.empty() || file_identity(path) != file_identity(edited)) context.guard.will_read(path);
  }));
  for (Text warning : loaded.warnings) context.console.warn(warning);
  return std::move(loaded.look);
}

void JobOptions::add_inputs(Parser& parser, std::string* after) {
  parser.positional("BEAUTY", job_.beauty);
  if (after) parser.positional("AFTER", *after);
  parser.positional("MASK", second_name_);
  parser.further_names(further_names_);
  parser.group("Input");
  parser.option("--mask", "MASK",
                "MASK, where every input is a beauty. It may hold {name}, or be a folder that ends in /.",
                job_.mask);
  parser.option("--beauty-layer", "NAME", "The layer of BEAUTY that receives the glow.", job_.beauty_layer);
  parser.option("--protect", "MATTE|crypto:PATTERN",
                "Hold the glow back from a foreground object: a matte file, a channel of the inputs, or "
                "Cryptomatte objects.",
                job_.protect);
  parser.flag("--fit-mask", "Stretch a mask of another size to fit the beauty.", job_.fit_mask);
  parser.option("--colorspace", "NAME",
                "The inputs' colour space, in place of what they say: linear, sRGB, Rec709, gamma2.2, "
                "Cineon, ACEScg or any of OpenColorIO's.",
                job_.colour_space);
  parser.option("--assume", "WHAT=ANSWER,...",
                "Answers in place of guesses from the pixels, as info prints them: mask=matte|light, "
                "alpha=opaque|transparency|cut-out|glow-map|data, pad=N.",
                [this](Text text) { job_.assumed = Guesses::parse(text); });
}

void JobOptions::add_look(Parser& parser) {
  const Look defaults;
  parser.group(look_fields().front().group);
  parser.option(
      "--look", "NAME|FILE",
      "A built-in look, a look file or an earlier EXR output. Options win over it. Each further one adds a "
      "glow, and the options after it are its own.",
      [this](Text name) { look_.add_look(name); }, Times::in_order);
  for (const Field& field : look_fields()) {
    const std::string name = fmt::format("--{}", field.name);
    const auto set = [this, &field, name](Text value) { look_.add_setting({&field, value, name}); };
    parser.group(field.group);
    if (field.kind == Field::Kind::flag) {
      parser.flag(name, field.help, set, Times::in_order);
      continue;
    }
    const std::string usual = field.get(defaults, 0);
    parser.option(name, field.placeholder,
                  usual.empty() ? std::string(field.help) : fmt::format("{} Default: {}.", field.help, usual),
                  set, Times::in_order);
  }
}

void JobOptions::add_outputs(Parser& parser) {
  has_outputs_ = true;
  parser.group("Output");
  parser.option(
      "-o,--output", "OUT",
      "Where to write; the extension picks the format. Repeatable. If it ends in / or holds {name}, every "
      "input is a beauty: files, folders or quoted patterns.",
      [this](Text path) { job_.outputs.push_back(path); }, Times::repeatedly);
  parser.option("--show", "WHAT",
                "What OUT holds: result, source, glow, octave:K or buffers (a contact sheet).",
                [this](Text what) { job_.show = parse_show(what); });
  parser.option(
      "--wedge", "FIELD=A,B,...",
      "A contact sheet of a setting's values; two make a grid. Separate values that hold commas with ;.",
      [this](Text text) {
        for (Setting& setting : job_.wedges.emplace_back(parse_wedge(text)))
          setting = look_.for_last_look(setting);
      },
      Times::in_order);
  parser.option("--glow-out", "FILE", "Also write the glow alone.", job_.glow_out);
  parser.option("--add-layer", "NAME", "Also put the glow alone into an EXR output, as this layer.",
                job_.add_layer);
  parser.option("--type", "uint8|uint16|half|float", "The pixel type. Default: the beauty's.",
                [this](Text type) {
                  job_.type = static_cast<SampleType>(parse_choice(type, "uint8|uint16|half|float"));
                });
  parser.option("--compression", "NAME[:LEVEL]", "Default: the beauty's where that is lossless, else ZIP.",
                [this](Text name) { job_.compression = parse_compression(name); });
  parser.option("--codec", "NAME[:QUALITY]",
                "For a movie: h264, h265, prores, vp9 or ffv1. Default: the beauty's, where OUT can hold it.",
                [this](Text name) { movie_.codec = parse_codec(name); });
  parser.option(
      "--fps", "RATE",
      "A movie's frames a second, such as 25 or 23.976. Default: the times that they had, or else 24.",
      [this](Text rate) { movie_.frames_a_second = parse_frame_rate(rate); });
  add_viewing(parser);
  parser.option("--alpha", "auto|keep|opaque", "Whether OUT keeps the beauty's alpha.", [this](Text choice) {
    job_.alpha = static_cast<AlphaChoice>(parse_choice(choice, "auto|keep|opaque"));
  });
}

void JobOptions::add_viewing(Parser& parser) {
  const auto add = [&](const std::string& name, std::string_view placeholder, std::string_view help) {
    parser.option("--" + name, placeholder, help,
                  [this, name](Text value) { set_viewing(job_.viewing, name, value); });
  };
  add("view", "NAME",
      "The tone mapping of integer outputs: agx, neutral, aces, or an OpenColorIO view or default. "
      "Without it they clip.");
  add("exposure", "STOPS", "Scales the picture on its way to an integer output, before any view.");
  add("display", "NAME", "The OpenColorIO display that the view is for, as which OUT is labelled.");
  add("view-look", "NAME", "An OpenColorIO look for the view, such as Punchy in Blender's configuration.");
}

void JobOptions::add_frames(Parser& parser) {
  parser.option("--frames", "RANGES", "Such as 1001-1100x2,1200. Default: those on disk.",
                [this](Text text) { frames_ = parse_frames(text); });
  parser.option("--frame", "N", "The frame number of a still, for animation, or the one frame of a movie.",
                [this](Text text) { job_.frame = parse_integer(text); });
}

void JobOptions::add_sequence(Parser& parser) {
  parser.group("Sequences and folders (####, %04d or $F4 in a file name is the frame number)");
  add_frames(parser);
  parser.option("--shard", "K/N", "Only the Kth of N parts of the frames or files, from 1.",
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

bool JobOptions::is_for_many() const { return std::ranges::any_of(job_.files_written(), is_name_template); }

FrameJob JobOptions::job(Context& context) const {
  if (job_.beauty.empty())
    fail_usage("there is no input; try glowtool beauty.exr mask.exr -o out.exr, or --help");
  FrameJob job = job_;
  if (!is_for_many()) {
    if (!further_names_.empty() || (!job_.mask.empty() && !second_name_.empty()))
      fail_usage("'{}' is one name too many; for many beauties end OUT in /, or put {{name}} in it",
                 further_names_.empty() ? second_name_ : further_names_[0]);
    if (job.mask.empty()) job.mask = second_name_;
  }
  job.guard = &context.guard;
  job.look = load_look(look_, context, edited_);
  if (!job.wedges.empty()) check_sheet(job);
  warn_of_idle_options(job, look_.settings(), context.console);
  return job;
}

Sequence JobOptions::sequence(const FrameJob& whole) const {
  if (job_.frame && !frames_.empty()) fail_usage("--frame and --frames cannot be used together");

  if (has_outputs_ && whole.files_written().empty()) check_options(whole);
  std::error_code error;
  if (!is_for_many() && std::filesystem::is_directory(whole.beauty, error))
    fail("{}: is a folder, not a file; for all its images end OUT in /, or put {{name}} in it", whole.beauty);
  if (!is_for_many()) return {whole, frames_, shard_, movie_};

  Words inputs{whole.beauty};
  if (!second_name_.empty()) inputs.push_back(second_name_);
  std::ranges::copy(further_names_, std::back_inserter(inputs));
  if (inputs.size() == 1 && FramePattern::of_input(whole.beauty).has_number())
    return {Folder::job_for(whole, {whole.beauty}), frames_, shard_, movie_};
  if (!frames_.empty()) fail_usage("--frames needs a sequence such as beauty.####.exr, not many files");
  return {Folder(whole, inputs), shard_, movie_};
}

}  // namespace glow::app
