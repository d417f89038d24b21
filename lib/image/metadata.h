#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace glow {

/// What more than one format can say about a picture, and so can cross from one to another.
struct Metadata {
  /// Pixels to an inch, along a row.
  std::optional<double> dpi;
  /// As SMPTE 12M packs them: the time and its flags, then the user's bits.
  std::optional<std::array<uint32_t, 2>> timecode;
  std::string xmp;
  /// From its TIFF header on.
  std::string exif;
  /// In UTF-8. The usual ones go by PNG's keywords: Title, Author, Description, Copyright, Creation Time,
  /// Software and Comment.
  std::map<std::string, std::string> text;
  /// In a file that glowtool wrote, a hash of the settings that made it.
  std::string stamp;

  /// Empty where there is none.
  std::string text_of(const std::string& keyword) const {
    const auto found = text.find(keyword);
    return found == text.end() ? "" : found->second;
  }
  /// For a format that has one place for a description or a comment.
  std::string remark() const { return text_of(text.contains("Description") ? "Description" : "Comment"); }
};

}  // namespace glow
