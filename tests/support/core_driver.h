#pragma once

#include "support/image.h"

namespace test {

/// Does what `glowtool ARGUMENTS` would, for files with plain windows, but by way of `driver`: a line
/// of bash that starts tests/core/driver.cpp, as it was built for some platform.
Image glow_by_driver(const std::string& driver, const std::string& arguments,
                     const std::function<void(const std::string& command)>& run);

}  // namespace test
