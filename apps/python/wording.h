#pragma once

#include <string>

namespace glow::python {

/// A field's name as a keyword argument.
std::string keyword_of(std::string_view field);

/// One of the core's messages, in UTF-8, with Python's arguments where it names the command's options.
std::string in_python_terms(std::string message);

}  // namespace glow::python
