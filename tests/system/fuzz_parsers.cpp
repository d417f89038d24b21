// For libFuzzer: `./dev fuzz` builds and runs it. $GLOW_FUZZ picks the parser.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <print>

#include "support/parser_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const parser = std::getenv("GLOW_FUZZ");
  const std::string fault =
      test::check_parser(parser ? parser : "batch", {reinterpret_cast<const char*>(data), size}).fault;
  if (fault.empty()) return 0;
  std::println(stderr, "{}", fault);
  std::abort();
}
