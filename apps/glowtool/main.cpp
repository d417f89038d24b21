#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <thread>
#include <vector>

#include "base/os/machine.h"
#include "commands.h"
#include "io/output_file.h"
#include "movie/process.h"
#include "sequence/run_movies.h"

namespace {

/// Otherwise a file that we open could take a closed stream's number, and get its messages.
void occupy_standard_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void abandon_all() {
  glow::abandon_processes();
  glow::abandon_output_files();
}

/// Must come before any other thread starts, because they inherit the mask.
void remove_unfinished_files_on_signals() {
  // These become errors from write().
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);

  sigset_t endings;
  sigemptyset(&endings);
  // All that end a process and come from outside it. Schedulers use several as a warning of the time limit.
  std::vector signals{SIGINT,  SIGTERM,   SIGHUP,  SIGQUIT, SIGXCPU, SIGUSR1,  SIGUSR2,
                      SIGALRM, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGSTKFLT};
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
  for (const int signal : signals) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler == SIG_DFL) sigaddset(&endings, signal);
  }
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::thread([endings] {
    int signal = 0;
    sigwait(&endings, &signal);
    const bool interrupts_a_movie = signal == SIGINT && glow::is_running_movies();
    abandon_all();
    if (interrupts_a_movie) {
      dprintf(STDERR_FILENO, "glowtool: error: interrupted\n");
      std::_Exit(1);
    }
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    std::raise(signal);
  }).detach();
}

/// A library can run out of memory where it cannot throw, such as while it loads.
void end_cleanly_on_uncaught_errors(int failure_status) {
  static std::FILE* const real = stderr;
  static const int status = failure_status;
  static const std::terminate_handler explain = std::set_terminate([] {
    stderr = real;
    abandon_all();
    try {
      if (const auto error = std::current_exception()) std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
      std::fputs("glowtool: error: out of memory\n", stderr);
      std::_Exit(status);
    } catch (const std::exception& error) {
      // NOLINTNEXTLINE(modernize-use-std-print): println would throw if standard error has failed too.
      std::fprintf(stderr, "glowtool: error: %s\n", error.what());
      std::_Exit(status);
    }
    explain();
  });
}

/// OpenImageIO's codecs print their own version of an error that we report. Our messages do not use this
/// stream.
void silence_libraries() { stderr = fopencookie(nullptr, "w", {}); }

}  // namespace

int main(int count, char** arguments) {
  occupy_standard_streams();
  const glow::app::Words words(arguments + 1, arguments + count);
  end_cleanly_on_uncaught_errors(glow::app::failure_status(words));
  remove_unfinished_files_on_signals();
  silence_libraries();
  glow::keep_freed_memory();
  glow::reserve_memory_for_errors();
  // OpenImageIO would load a colour configuration for every file, only to compare names. We call OpenColorIO
  // ourselves.
  setenv("OIIO_DISABLE_OCIO", "1", 1);
  setenv("OIIO_DISABLE_BUILTIN_OCIO_CONFIGS", "1", 1);
  // An OpenCL loader from a conda environment would look for drivers only in that environment.
  if (constexpr const char* drivers = "/etc/OpenCL/vendors"; access(drivers, R_OK) == 0)
    setenv("OCL_ICD_VENDORS", drivers, 0);

  glow::app::Context context;
  const int status = glow::app::dispatch(words, context);
#ifndef __SANITIZE_ADDRESS__
  // Everything is written and flushed. Taking a hundred libraries or a GPU down in order would only take
  // time.
  std::_Exit(status);
#endif
  return status;
}
