#pragma once

#include <cstddef>
#include <memory>

namespace glow {

/// Uninitialised memory, aligned for vectors. Large blocks ask for huge pages.
std::shared_ptr<std::byte> allocate(size_t bytes);

}  // namespace glow
