#pragma once

#include <functional>
#include <string>

#include "tune/session.h"

namespace glow {

/// Where the page is.
struct PageAddress {
  std::string lasting;
  /// Leads there only once, so that it may stand in another program's arguments, which any user can read.
  std::string single_use;
};

/// Serves the page on a free port of 127.0.0.1, to those who know its address, until the process ends.
[[noreturn]] void serve(TuneSession& session, const std::function<void(const PageAddress&)>& on_listening);

}  // namespace glow
