#pragma once

#include "io/modules/oiio.h"

// The colour labels and metadata of OpenImageIO's formats, which it passes on only in part.
namespace glow::oiio {

/// Fills in what OpenImageIO leaves out of a TIFF's pages. False if the file says that there are more.
bool read_tiff_tags(const std::string& path, std::span<Page> pages);

/// Of `part`, whose channels are known. `start` is the file's first bytes.
void read_labels(const Page& page, std::string_view start, const Format& format, Part& part);

/// Both passes of writing: what OpenImageIO is told, and then what is put right in the `file` that it made.
void write_labels(const WriteRequest& request, OIIO::ImageSpec& spec);
void mend_labels(const WriteRequest& request, std::string& file, std::vector<std::string>& losses);

}  // namespace glow::oiio
