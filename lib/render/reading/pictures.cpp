#include "render/reading/pictures.h"

namespace glow {

Rgb gain_of(const Term& term, int frame) {
  const double gain = term.gain.at(frame);
  return {gain * term.tint[0], gain * term.tint[1], gain * term.tint[2]};
}

void ObjectSet::choose(uint32_t id, const Term& term, int frame) {
  Rgb& sum = gains[term.threshold][id];
  std::ranges::transform(sum, gain_of(term, frame), sum.begin(), std::plus{});
}

Canvas Pictures::canvas(const Look& look) const {
  return canvas_for(beauty.title, geometry.frame, geometry.display, look.cells);
}

Geometry Pictures::cell_geometry(const Look& look) const {
  Geometry cell = geometry;
  if (look.cells.count() > 1) cell.frame = cell.display = canvas(look).cell().picture;
  return cell;
}

}  // namespace glow
