#pragma once

namespace glow {

/// A GPU driver's library, loaded for the rest of the process. Halide's runtime then finds its functions too.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name);

  /// Null where it has none of that name.
  void* find(const char* function) const;

  template <class Result = int, class... Arguments>
  Result call(const char* function, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(require(function))(arguments...);
  }

 private:
  void* require(const char* function) const;

  void* handle_;
};

}  // namespace glow
