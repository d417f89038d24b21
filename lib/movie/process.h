#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace glow {

using Arguments = std::vector<std::string>;

inline void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

/// The options by which ffmpeg and ffprobe open just that local file, whatever its name or its content
/// suggests.
Arguments local_input(const std::string& path, std::string_view container);

/// ffmpeg or ffprobe from the PATH, started without a shell, at the other end of one pipe. It is told to
/// report only errors, and is killed unless it has finished.
class Process {
 public:
  /// Where a process that writes a file finds it.
  static constexpr const char* file_name = "/dev/fd/3";

  /// Errors are in the name of `movie`. With a `file` descriptor the pipe is its input, and else its output.
  Process(std::string movie, const std::string& program, const Arguments& arguments,
          std::optional<int> file = std::nullopt);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Fewer only where its output ends.
  size_t read(std::span<std::byte> bytes) const;
  std::string read_all() const;
  void write(std::span<const std::byte> bytes);
  /// What it has reported so far.
  std::string errors() const;
  /// Closes the pipe and waits. Throws with its own reason if it failed.
  void finish();
  /// That is taken from this place in errors() on.
  [[noreturn]] void fail_with_its_reason(size_t from = 0) const;

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    ~Descriptor() { reset(); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    void reset(int number = -1);
    int get() const { return number_; }

   private:
    int number_ = -1;
  };

  void wait();

  std::string movie_;
  std::string program_;
  Descriptor pipe_;
  Descriptor errors_;
  /// 0 once it has ended.
  pid_t id_ = 0;
  int status_ = 0;
};

/// Starts some other program from the PATH, with no streams, and leaves it to outlive this one. False if it
/// cannot be started.
bool launch(const Arguments& words);

/// Kills every Process and waits for it, and holds up for good any thread that would start or wait for
/// another. For a program that a signal is about to end.
void abandon_processes();

}  // namespace glow
