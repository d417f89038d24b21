#include "image/colour_space.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/text.h"

namespace glow {
namespace {

/// A well-known gamut or curve, with its piece of a Color Interop ID and its H.273 code where it has them.
struct Gamut {
  std::string_view name;
  std::string_view id;
  int code;
  Primaries primaries;
};

struct Transfer {
  std::string_view id;
  int code;
  Curve curve;
};

constexpr auto gamuts = std::to_array<Gamut>({
    {"Rec. 709", "rec709", 1, rec709_primaries},
    {"Display P3", "p3d65", 12, {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"Rec. 2020", "rec2020", 9, {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F}},
    {"ACEScg", "ap1", -1, {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F}},
    {"ACES2065-1", "ap0", -1, aces_primaries},
    {"Adobe RGB", "adobergb", -1, {0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"ProPhoto", "", -1, prophoto_primaries},
    {"DCI-P3", "", 11, {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.314F, 0.351F}},
    {"Rec. 601 (625 lines)", "", 5, {0.64F, 0.33F, 0.29F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"Rec. 601 (525 lines)", "", 6, {0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3127F, 0.329F}},
});

std::span<const Transfer> transfers() {
  static const std::vector<Transfer> all{
      {"lin", 8, {}},
      {"srgb", 13, srgb_curve()},
      {"pq", 16, {Curve::Kind::pq}},
      {"hlg", 18, {Curve::Kind::hlg}},
      {"g18", -1, gamma_curve(1.8)},
      {"g22", 4, gamma_curve(2.2)},
      {"g24", -1, gamma_curve(2.4)},
      {"g26", -1, gamma_curve(2.6)},
      {"", 5, gamma_curve(2.8)},
      // Rec. 601 and Rec. 2020 have codes of their own for the curve of Rec. 709.
      {"", 1, rec709_curve()},
      {"", 6, rec709_curve()},
      {"", 14, rec709_curve()},
      {"", 15, rec709_curve()}};
  return all;
}

template <class Table, class Predicate>
const Table::value_type* row_where(const Table& table, const Predicate& predicate) {
  const auto found = std::ranges::find_if(table, predicate);
  return found == table.end() ? nullptr : &*found;
}

const Gamut* gamut_like(const Primaries& primaries) {
  return row_where(gamuts, [&](const Gamut& row) { return alike(row.primaries, primaries); });
}

const Transfer* transfer_of(const ColourSpace& space) {
  Curve full = space.curve;
  full.low = 0;
  return row_where(transfers(),
                   [&](const Transfer& row) { return !space.needs_ocio() && alike(row.curve, full); });
}

/// CURVE_GAMUT, with or without "_scene" or "_display".
std::optional<ColourSpace> space_with_id(std::string_view id) {
  const auto pieces = split(id, '_');
  if (pieces.size() < 2 || pieces.size() > 3 || pieces[0].empty() || pieces[1].empty()) return std::nullopt;
  if (pieces.size() == 3 && pieces[2] != "scene" && pieces[2] != "display") return std::nullopt;
  const Transfer* transfer = row_where(transfers(), [&](const Transfer& row) { return row.id == pieces[0]; });
  const Gamut* gamut = row_where(gamuts, [&](const Gamut& row) { return row.id == pieces[1]; });
  if (!transfer || !gamut) return std::nullopt;
  return ColourSpace{transfer->curve, gamut->primaries};
}

}  // namespace

std::string ColourSpace::name() const {
  if (needs_ocio()) return ocio_name;
  std::string text = name_of(curve);
  if (!alike(gamut(), rec709_primaries)) {
    const Gamut* known = gamut_like(gamut());
    text += known ? fmt::format(" in {}", known->name)
                  : fmt::format(" in the primaries {:.4g}", fmt::join(gamut(), " "));
  }
  return exposure == 1 ? text : fmt::format("{}, exposed by {:g}", text, exposure);
}

ColourSpace srgb_space() { return {srgb_curve(), rec709_primaries}; }

bool alike(const ColourSpace& a, const ColourSpace& b) {
  return a.ocio_name == b.ocio_name && alike(a.curve, b.curve) && alike(a.gamut(), b.gamut()) &&
         std::abs(a.exposure / b.exposure - 1) < 1e-3;
}

Primaries standardised(const Primaries& primaries) {
  const Gamut* known = gamut_like(primaries);
  return known ? known->primaries : primaries;
}

std::optional<ColourSpace> known_colour_space(std::string_view name) {
  constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"lin_rec709", "lin_srgb,linear rec.709 (srgb)"},
       {"srgb_rec709", "srgb,srgb_texture,srgb_tx,srgb - texture"},
       {"lin_ap1", "acescg"},
       {"lin_ap0", "aces2065-1"}});
  const std::string wanted = lower(name);
  for (const auto& [id, names] : aliases) {
    if (is_listed(names, wanted)) return space_with_id(id);
  }
  // These name a curve alone, and leave the primaries to the file.
  if (is_listed("linear,raw", wanted)) return ColourSpace{};
  if (is_listed("rec709", wanted)) return ColourSpace{rec709_curve()};
  if (is_listed("cineon,kodaklog,log", wanted)) return ColourSpace{{Curve::Kind::cineon}};
  const double gamma = wanted.starts_with("gamma") ? to_number(wanted.substr(5)).value_or(0) : 0;
  if (gamma >= 0.1 && gamma <= 10) return ColourSpace{gamma_curve(gamma)};
  return space_with_id(wanted);
}

std::optional<std::string> interop_id(const ColourSpace& space) {
  const Transfer* transfer = transfer_of(space);
  const Gamut* gamut = gamut_like(space.gamut());
  if (!transfer || !gamut || transfer->id.empty() || gamut->id.empty() || !space.curve.is_full_range())
    return std::nullopt;
  return fmt::format("{}_{}_{}", transfer->id, gamut->id, space.curve.is_hdr() ? "display" : "scene");
}

std::optional<ColourSpace> space_of(const Cicp& codes, int bits) {
  const Transfer* transfer =
      row_where(transfers(), [&](const Transfer& row) { return row.code == codes.transfer; });
  const Gamut* gamut = row_where(gamuts, [&](const Gamut& row) { return row.code == codes.primaries; });
  if (!transfer || !gamut) return std::nullopt;
  ColourSpace space{transfer->curve, gamut->primaries};
  if (codes.is_full_range) return space;
  const double code = std::ldexp(1, bits - 8) / (std::ldexp(1, bits) - 1);
  space.curve.kind = std::max(space.curve.kind, Curve::Kind::power);
  space.curve.low = 16 * code;
  space.curve.high = 235 * code;
  return space;
}

std::optional<Cicp> cicp_of(const ColourSpace& space) {
  const Transfer* transfer = transfer_of(space);
  const Gamut* gamut = gamut_like(space.gamut());
  if (!transfer || !gamut || transfer->code < 0 || gamut->code < 0) return std::nullopt;
  return Cicp{gamut->code, transfer->code, space.curve.is_full_range()};
}

}  // namespace glow
