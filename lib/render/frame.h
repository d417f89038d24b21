#pragma once

#include "render/band_graph.h"
#include "render/non_finite_counts.h"
#include "render/pixels/encoder.h"
#include "render/reading/reading.h"

namespace glow {

/// Runs a Plan over one frame, for every caller: files, memory, contact sheets and the benchmark.
///
/// spread() reads the sources from the caller's streams and makes the buffers. After that any band of any
/// node can be had, from any thread. Each cell of a sheet runs the Plan on buffers of its own. Those are made
/// a few rows of cells at a time, as for_each_band() comes to them, and dropped after it.
class Frame {
 public:
  /// Makes planes over a band of one cell. With no cells, that is a band of the frame.
  using Painter = std::function<std::vector<Plane>(Band&)>;

  /// Reads no pixels, and takes no memory for them.
  Frame(Reading reading, std::shared_ptr<PreparedPlan> prepared, const Device& device,
        RenderContext& context);

  const Reading& reading() const { return reading_; }
  const Plan& plan() const { return prepared_->plan; }

  /// The rows that all the threads work on together, for bands that are a multiple of `block_rows` high.
  int rows_in_flight(int block_rows) const;
  /// For its buffers and for those rows.
  uint64_t memory_needed(int block_rows) const;

  /// Makes spread() do every cell at once.
  void spread_all_cells() { cell_rows_at_once_ = reading_.canvas.cells.rows; }

  // The two passes. With a `report` they look out for a black source and for samples that are not finite.
  // For pixels on a GPU that would mean waiting for it.
  void spread(Report* report);
  /// Paints the output in bands that are a multiple of `block_rows` high. What `use` makes of each is run in
  /// their order.
  void for_each_band(int block_rows, Report* report, const Painter& painter,
                     const std::function<Commit(std::vector<Plane>)>& use = {});
  /// The same for any rows of the output, on this thread, where all cells have been spread.
  std::vector<Plane> paint(Range rows, const Painter& painter) const;

  /// What is to be shown. It is on the host, unless the beauty is on a GPU and the canvas is plain.
  ResultBand result(Band& band, bool with_glow) const;
  /// For a caller that wants some other node, or the result in pixels of its own.
  BandGraph graph(Band& band) const { return {parts(band), band, band.rows()}; }
  /// The first cell's, on the host. They are all kept only for Show::Kind::buffers.
  RgbPlanes buffer(NodeId id) const { return (*buffers_[0])[id].on_host().planes(); }

 private:
  BandGraph::Parts parts(const Band& band) const {
    return {plan(), reading_.inputs, *buffers_[band.cell()], device_, prepared_->tables};
  }
  /// Calls `visit` with the band of each cell that `rows` of the output cross, with `margin` rows around it.
  /// `sheet` holds the inputs for all that.
  void for_each_cell(Range rows, int margin, const std::shared_ptr<Band>& sheet,
                     const std::function<void(Band&, const Cell&)>& visit) const;
  std::vector<Plane> paint(Range rows, const std::shared_ptr<Band>& sheet, const Painter& painter) const;
  uint64_t buffer_bytes() const;
  /// Makes the buffers of the next rows of cells.
  void spread_more(Report* report);
  void gather(Range cell_rows, bool counts_samples);
  int band_rows(int block_rows) const;
  void warn_if_black(Report& report) const;

  Reading reading_;
  std::shared_ptr<PreparedPlan> prepared_;
  const Device& device_;
  RenderContext& context_;
  /// By cell.
  std::vector<std::optional<Buffers>> buffers_;
  int cell_rows_at_once_ = 1;
  /// The first row of cells that has not been spread.
  int spread_to_ = 0;
  // What has been seen of the sources so far. The second is by glow.
  NonFiniteCounts sources_not_finite_;
  std::vector<bool> is_lit_;
};

}  // namespace glow
