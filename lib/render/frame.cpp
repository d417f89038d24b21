#include "render/frame.h"

#include <numeric>

#include "base/os/machine.h"
#include "render/pixels/survey.h"
#include "render/pixels/windows.h"
#include "render/steps.h"

namespace glow {

Frame::Frame(Reading reading, std::shared_ptr<PreparedPlan> prepared, const Device& device,
             RenderContext& context)
    : reading_(std::move(reading)), prepared_(std::move(prepared)), device_(device), context_(context) {
  // Enough rows to keep every thread busy.
  const int cell_height = plan().frame.height();
  cell_rows_at_once_ =
      std::min(round_up(4 * rows_in_flight(1), cell_height) / cell_height, reading_.canvas.cells.rows);
  require_memory(reading_.beauty().channels[0].stream->facts().name, buffer_bytes());
}

uint64_t Frame::buffer_bytes() const {
  return Buffers::memory_needed(plan(), reading_.canvas.cells.columns * cell_rows_at_once_);
}

int Frame::band_rows(int block_rows) const {
  // A multiple of the strips where it can be, so that how files are stored does not change the result.
  constexpr int tallest_for_alignment = 256;
  const int aligned = std::lcm(block_rows, strip_rows);
  return round_up(std::max(reading_.block_rows, device_.is_cpu() ? strip_rows : 4 * strip_rows),
                  aligned <= tallest_for_alignment ? aligned : block_rows);
}

int Frame::rows_in_flight(int block_rows) const {
  return std::min(band_rows(block_rows) * context_.pool.size(), reading_.canvas.output_data().height());
}

uint64_t Frame::memory_needed(int block_rows) const {
  constexpr uint64_t working_bytes_a_pixel = 48;
  return buffer_bytes() +
         working_bytes_a_pixel * reading_.canvas.output_data().width() * rows_in_flight(block_rows);
}

void Frame::for_each_cell(Range rows, int margin, const std::shared_ptr<Band>& sheet,
                          const std::function<void(Band&, const Cell&)>& visit) const {
  const Canvas& canvas = reading_.canvas;
  if (canvas.is_plain()) return visit(*sheet, canvas.cell());
  for (const Cell& cell : canvas.cells_in(rows)) {
    const Range own = overlap(rows, cell.place.y).moved(plan().frame.y.begin - cell.place.y.begin);
    Band band(own.grown(margin), canvas, cell, sheet);
    visit(band, cell);
  }
}

void Frame::spread(Report* report) {
  buffers_.clear();
  buffers_.resize(reading_.canvas.cells.count());
  spread_to_ = 0;
  sources_not_finite_ = {};
  is_lit_.assign(plan().sources.size(), false);
  spread_more(report);
}

void Frame::spread_more(Report* report) {
  const Cells& cells = reading_.canvas.cells;
  const Range rows{spread_to_, std::min(spread_to_ + cell_rows_at_once_, cells.rows)};
  spread_to_ = rows.end;
  const auto own = std::span(buffers_).subspan(rows.begin * cells.columns, rows.size() * cells.columns);
  for (std::optional<Buffers>& cell : own) cell.emplace(plan(), device_, prepared_->tables);
  gather(rows, report != nullptr);

  for (size_t glow = 0; report && glow < is_lit_.size(); ++glow) {
    const auto is_lit = [&](const std::optional<Buffers>& cell) {
      return !cell->is_black(plan().sources[glow]);
    };
    is_lit_[glow] = is_lit_[glow] || std::ranges::any_of(own, is_lit);
  }
  if (report && spread_to_ == cells.rows) {
    sources_not_finite_.warn(*report);
    warn_if_black(*report);
  }
  // One after another where they convolve, because that holds a lock and much memory.
  context_.pool.few_at_once(own.size(), plan().convolutions() > 0 ? 1 : own.size(), [&](size_t cell) {
    own[cell]->build(context_, prepared_->show.kind == Show::Kind::buffers);
  });
}

void Frame::gather(Range cell_rows, bool counts_samples) {
  const Canvas& canvas = reading_.canvas;
  const std::vector<NodeId> sources = buffers_[canvas.cell(0, cell_rows.begin).index]->sources();
  const int margin = plan().margin;
  // Every cell is cut alike, so that its sums are those of a file of its own. Bands are taller with a margin,
  // so that fewer rows are decoded twice.
  std::vector<Range> bands;
  for (int row = cell_rows.begin; row < cell_rows.end; ++row)
    std::ranges::copy(cut(canvas.cell(0, row).place.y, band_rows(margin > 0 ? 2 * strip_rows : 1)),
                      std::back_inserter(bands));

  context_.pool.in_order(bands.size(), [&](size_t i) -> Commit {
    const auto sheet = std::make_shared<Band>(canvas.input_rows(bands[i].grown(margin)));
    std::map<size_t, Buffers::Shares> shares;
    for_each_cell(bands[i], margin, sheet, [&](Band& band, const Cell& cell) {
      const Range own_rows = band.rows().grown(-margin);
      BandGraph graph(parts(band), band, own_rows);
      for (const Range rows : strips_of(own_rows, device_)) {
        for (const NodeId source : sources) {
          if (const Surface strip = graph.make(source, rows, Extent::lit); !strip.empty())
            buffers_[cell.index]->reduce(source, strip, shares[cell.index]);
        }
      }
    });
    std::set<ChannelRef> to_check = counts_samples ? sheet->used() : std::set<ChannelRef>{};
    // The second pass checks the beauty.
    for (const ChannelRef& channel : reading_.beauty().channels) to_check.erase(channel);
    for (const ChannelRef& channel : reading_.depth_channels) to_check.erase(channel);
    return [&, shares = std::move(shares),
            found = NonFiniteCounts(*sheet, canvas.input_rows(bands[i]), to_check)] {
      for (const auto& [cell, own] : shares) buffers_[cell]->add(own);
      sources_not_finite_.add(found);
    };
  });
}

void Frame::warn_if_black(Report& report) const {
  std::vector<size_t> black;
  for (size_t glow = 0; glow < plan().sources.size(); ++glow) {
    if (!is_lit_[glow]) black.push_back(glow);
  }
  report.is_black = black.size() == plan().sources.size();
  if (report.is_black) black.resize(1);
  for (const size_t glow : black) {
    const std::string& advice = reading_.advice_if_black[glow];
    report.warnings.push_back(fmt::format("{}: {}{}{}", reading_.source_name,
                                          report.is_black
                                              ? "the source is all black, so nothing glows"
                                              : fmt::format("the source of glow {} is all black", glow + 1),
                                          advice.empty() ? "" : "; ", advice));
  }
}

std::vector<Plane> Frame::paint(Range rows, const std::shared_ptr<Band>& sheet,
                                const Painter& painter) const {
  const Canvas& canvas = reading_.canvas;
  std::vector<Plane> whole;
  for_each_cell(rows, 0, sheet, [&](Band& band, const Cell& cell) {
    std::vector<Plane> planes = painter(band);
    if (canvas.cells.count() == 1) return whole.swap(planes);
    for (size_t i = 0; i < planes.size(); ++i) {
      if (i == whole.size())
        whole.push_back(device_of(planes[i]).plane(planes[i].type(), {canvas.output_data().x, rows}));
      paste(planes[i].moved(cell.place.x.begin - plan().frame.x.begin,
                            cell.place.y.begin - plan().frame.y.begin),
            whole[i]);
    }
  });
  return whole;
}

std::vector<Plane> Frame::paint(Range rows, const Painter& painter) const {
  return paint(rows, std::make_shared<Band>(reading_.canvas.input_rows(rows)), painter);
}

void Frame::for_each_band(int block_rows, Report* report, const Painter& painter,
                          const std::function<Commit(std::vector<Plane>)>& use) {
  const ChannelRefs& beauty = reading_.beauty().channels;
  const Canvas& canvas = reading_.canvas;
  NonFiniteCounts counts;
  const auto run = [&](Range rows) -> Commit {
    const auto sheet = std::make_shared<Band>(canvas.input_rows(rows));
    // A scan streams from memory faster than the blend does, and leaves the rows in cache for it.
    if (report) sheet->content_of(*beauty[0].stream);
    std::vector<Plane> planes = paint(rows, sheet, painter);
    Commit commit = use ? use(std::move(planes)) : Commit();
    const std::set<ChannelRef> to_check(beauty.begin(), report ? beauty.end() : beauty.begin());
    return [&counts, commit = std::move(commit), found = NonFiniteCounts(*sheet, sheet->rows(), to_check)] {
      if (commit) commit();
      counts.add(found);
    };
  };

  const auto bands = cut(canvas.output_data().y, band_rows(block_rows));
  for (std::span<const Range> rest = bands;; spread_more(report)) {
    const int ready_to = canvas.cell(0, spread_to_).place.y.begin;
    const size_t ready = std::ranges::upper_bound(rest, ready_to, {}, &Range::end) - rest.begin();
    context_.pool.in_order(ready, [&](size_t i) { return run(rest[i]); });
    rest = rest.subspan(ready);
    if (rest.empty()) break;
    const size_t first_needed = canvas.cells_in(rest[0])[0].index;
    for (std::optional<Buffers>& cell : std::span(buffers_).first(first_needed)) cell.reset();
  }
  if (report) counts.warn(*report);
}

ResultBand Frame::result(Band& band, bool with_glow) const {
  using Kind = Show::Kind;
  const Show::Kind show = prepared_->show.kind;
  const Box box{plan().frame.x, band.rows()};
  const Device& home = reading_.is_on_gpu ? device_ : cpu_device();
  const auto in_frame = [&](const Plane& plane) { return home.fetch(framed(plane, box)); };
  const auto planes_of = [&](const Surface& surface) {
    return (reading_.is_on_gpu ? surface : surface.on_host()).planes();
  };
  BandGraph nodes = graph(band);

  ResultBand rows;
  if (reading_.alpha) rows.alpha = in_frame(band[*reading_.alpha]);
  if (with_glow || show == Kind::glow || show == Kind::octave)
    rows.glow = planes_of(nodes.whole(plan().glow));
  if (show == Kind::source || show == Kind::glow || show == Kind::octave) {
    rows.before = grey(Plane::black(SampleType::float32, box));
    rows.shown = show == Kind::source ? planes_of(nodes.whole(plan().source)) : rows.glow;
    return rows;
  }

  rows.glow_is_behind = reading_.wiring.cover.has_value();
  rows.before = each_plane(reading_.beauty().read_own(band), in_frame);
  if (reading_.beauty().is_straight() && !is_opaque(rows.alpha, 0)) {
    rows.straight = rows.before;
    rows.before =
        each_plane(rows.straight, [&](const Plane& plane) { return times_alpha(plane, rows.alpha); });
  }
  rows.shown = show == Kind::beauty ? rows.before
                                    : planes_of(nodes.composite(plan().result, of_one_type(rows.before)));
  return rows;
}

}  // namespace glow
