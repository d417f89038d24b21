// glowtool._core. The Python files beside it make its arguments out of what users pass.

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/text.h"
#include "look/builtin.h"
#include "renderer.h"
#include "result_memory.h"
#include "threads.h"
#include "wording.h"

namespace glow::python {
namespace {

namespace nb = nanobind;

/// Settings are bytes, as a file's name may be.
using Settings = std::vector<std::pair<std::string, nb::bytes>>;

std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void make_renderer(Renderer* place, const Settings& settings, const nb::callable& read_look, int threads) {
  LookRequest request;
  for (const auto& [name, value] : settings) {
    name == "look" ? request.add_look(text_of(value))
                   : request.add_setting({&find_field(name), text_of(value), keyword_of(name)});
  }
  const auto read = [&](const std::string& path) {
    return text_of(nb::cast<nb::bytes>(read_look(nb::bytes(path.data(), path.size()))));
  };
  new (place) Renderer(request, {read, [](const std::string&) { return false; }}, threads);
}

nb::list fields() {
  constexpr std::array kinds{"flag", "value", "name", "terms"};
  nb::list all;
  for (const Field& field : look_fields()) {
    all.append(nb::make_tuple(
        keyword_of(field.name), field.file ? "image" : kinds.at(static_cast<size_t>(field.kind)),
        std::string(field.placeholder), in_python_terms(std::string(field.help)), std::string(field.group)));
  }
  return all;
}

nb::dict looks() {
  nb::dict all;
  for (const BuiltinLook& look : builtin_looks())
    all[nb::str(look.name.data(), look.name.size())] = parse_look_file(look.text, look.name).description;
  return all;
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyObject* type = PyExc_ValueError;
    if (error.kind() == Error::Kind::device) type = PyExc_RuntimeError;
    if (error.kind() == Error::Kind::memory) type = PyExc_MemoryError;
    PyErr_SetString(type, in_python_terms(error.what()).c_str());
  }
}

void define(nb::module_& module) {
  // Looks that are kept for glow() last until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  prepare_for_forks();
  warm_up_malloc();

  module.attr("version") = GLOW_VERSION;
  module.def("fields", fields);
  module.def("looks", looks);
  module.def("result_memory", result_memory);
  module.def("did_you_mean", [](const std::string& name, const std::vector<std::string>& names) {
    return did_you_mean(name, names);
  });

  nb::class_<Array>(module, "Array")
      .def(nb::init<std::string, nb::handle, bool>())
      .def_prop_ro("shape", &Array::shape)
      .def_prop_ro("dtype", &Array::dtype);

  using Pass = std::optional<Image>;
  nb::class_<Inputs>(module, "Inputs")
      .def(nb::init<Image, Pass, Pass, Pass, int, std::optional<int>, std::optional<uintptr_t>>(),
           nb::arg("beauty"), nb::arg("mask").none(), nb::arg("depth").none(), nb::arg("protect").none(),
           nb::arg("images"), nb::arg("frame").none(), nb::arg("stream").none());

  nb::class_<Renderer>(module, "Renderer")
      .def("__init__", make_renderer)
      .def("set_colour", &Renderer::set_colour)
      .def("add_image", &Renderer::add_image, nb::arg("name"), nb::arg("image"), nb::arg("stream").none())
      .def("output_size", &Renderer::output_size)
      .def("render", &Renderer::render)
      .def_prop_ro("is_padded", [](const Renderer& own) { return own.look().pad.is_wanted(); })
      .def_prop_ro("picks_objects",
                   [](const Renderer& own) {
                     return std::ranges::any_of(own.look().glows, &SourceSettings::picks_objects,
                                                &GlowSettings::source);
                   })
      .def_prop_ro("warnings", [](const Renderer& own) {
        std::vector<std::string> warnings = own.look_warnings();
        std::ranges::transform(warnings, warnings.begin(), in_python_terms);
        return warnings;
      });
}

}  // namespace
}  // namespace glow::python

NB_MODULE(_core, module) { glow::python::define(module); }
