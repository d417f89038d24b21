#pragma once

#include <nlohmann/json.hpp>

namespace test {

using Json = nlohmann::json;

}  // namespace test
