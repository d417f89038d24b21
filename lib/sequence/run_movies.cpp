#include "sequence/run_movies.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <shared_mutex>

#include "base/error.h"
#include "movie/movie_output.h"
#include "shot/stamp.h"

namespace glow {
namespace {

using Status = FrameResult::Status;

/// More would only wait for the encoder, and hold memory.
constexpr size_t most_at_once = 8;

std::atomic<int>& runs() {
  static std::atomic<int> count = 0;
  return count;
}

/// Lets the frames through one at a time, in order.
class Turnstile {
 public:
  /// False, without running `action`, once it has been closed.
  bool pass(size_t index, const std::function<void()>& action) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return is_closed_ || next_ == index; });
    if (is_closed_) return false;
    action();
    ++next_;
    turned_.notify_all();
    return true;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    turned_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turned_;
  size_t next_ = 0;
  bool is_closed_ = false;
};

class MovieRunner {
 public:
  MovieRunner(const Sequence& sequence, RunOptions options, RenderContext& context,
              const std::function<void(FrameResult)>& on_result)
      : sequence_(sequence), options_(options), context_(context), on_result_(on_result) {
    ++runs();
  }
  ~MovieRunner() { --runs(); }
  MovieRunner(const MovieRunner&) = delete;
  MovieRunner& operator=(const MovieRunner&) = delete;

  void run_all() {
    plans_ = sequence_.plan_movies(context_.pool);
    // A movie needs every frame, whatever else is there already.
    const auto is_there = [&](const auto& entry) { return is_done(entry.first, entry.second); };
    options_.skip_existing =
        options_.skip_existing && std::ranges::all_of(plans_, is_there) && all_stills_are_done();
    if (!options_.skip_existing) start_outputs();
    context_.pool.few_at_once(sequence_.size(), std::min(sequence_.jobs_at_once(context_.pool), most_at_once),
                              [&](size_t index) {
                                try {
                                  run(index);
                                } catch (...) {
                                  decoding_.close();
                                  encoding_.close();
                                  throw;
                                }
                              });
  }

 private:
  bool is_done(const std::string& path, const MoviePlan& plan) {
    const auto stamp = stamp_of_movie(path);
    if (stamp && stamp->empty()) of_the_whole_.warnings.push_back(lacks_stamp_warning(path));
    return stamp && (stamp->empty() || *stamp == plan.stamp);
  }

  bool all_stills_are_done() const {
    std::vector<std::string> unread;
    for (size_t index = 0; index < sequence_.size() && !plans_.empty(); ++index) {
      if (!glow::is_done(sequence_.job(index), unread)) return false;
    }
    return true;
  }

  /// The encoders take their size and their labels from a rehearsal of the first frame.
  void start_outputs() {
    if (plans_.empty()) return;
    of_the_whole_ = {};
    FrameJob first = sequence_.job(0);
    Commit unused;
    for (const auto& [path, plan] : plans_) {
      MovieOutput& output = outputs_.emplace_back(path, plan, first.is_one_of_many);
      first.sinks[path] = {&plan.format.format, [&](const WriteRequest& request) {
                             output.start(request, of_the_whole_);
                             return output.open_frame(request, 0, nullptr, unused);
                           }};
    }
    first.device = {};
    rehearse_frame(first, context_);
  }

  void run(size_t index) {
    FrameResult result{index, sequence_.job(index)};
    FrameJob& job = result.job;
    const bool is_wanted = !options_.skip_existing || !glow::is_done(job, result.report.warnings);
    const auto fetch = [&] {
      for (const auto& [name, frame] : job.movie_frames) {
        if (is_wanted) dynamic_cast<const MovieFrame&>(*frame).fetch();
      }
    };
    if (!decoding_.pass(index, fetch)) return;

    const auto beauty = job.movie_frames.contains(job.beauty)
                            ? std::dynamic_pointer_cast<const MovieFrame>(job.movie_frames.at(job.beauty))
                            : nullptr;
    std::list<Commit> commits;
    for (MovieOutput& output : outputs_) {
      job.sinks[output.path()] = {&plans_.at(output.path()).format.format,
                                  [&, &commit = commits.emplace_back()](const WriteRequest& request) {
                                    return output.open_frame(request, index, beauty, commit);
                                  }};
    }
    result.status = Status::skipped;
    if (is_wanted) add_glow(result);
    encoding_.pass(index, [&] { finish(std::move(result), commits); });
  }

  void add_glow(FrameResult& result) {
    const auto work = [&] {
      result.status = Status::written;
      result.error.clear();
      WrittenFrame frame = attempt(result, {.dry_run = options_.dry_run}, context_);
      if (result.status == Status::written) result.report = frame.publish();
    };
    std::shared_lock beside_others(room_);
    if (!record(result, work)) return;
    beside_others.unlock();
    const std::scoped_lock alone(room_);
    record(result, work);
  }

  void finish(FrameResult result, const std::list<Commit>& commits) {
    if (result.status == Status::failed && !plans_.empty())
      fail("{}{}", result.job.frame ? fmt::format("frame {}: ", *result.job.frame) : "", result.error);
    for (const Commit& commit : commits) {
      if (commit) commit();
    }
    if (result.index == 0) {
      std::ranges::move(of_the_whole_.notes, std::back_inserter(result.report.notes));
      std::ranges::move(of_the_whole_.warnings, std::back_inserter(result.report.warnings));
    }
    // Before the last frame is reported, so that 100% means that the movie is there.
    if (result.index + 1 == sequence_.size() && !options_.dry_run) {
      for (MovieOutput& output : outputs_) output.close();
      for (MovieOutput& output : outputs_) output.publish();
    }
    // What the sinks refer to ends with this frame.
    for (auto& [name, sink] : result.job.sinks) sink.open = nullptr;
    on_result_(std::move(result));
  }

  const Sequence& sequence_;
  RunOptions options_;
  RenderContext& context_;
  const std::function<void(FrameResult)>& on_result_;
  std::map<std::string, MoviePlan> plans_;
  std::list<MovieOutput> outputs_;
  /// What there is to say of the movies, which is said with the first frame.
  Report of_the_whole_;
  Turnstile decoding_;
  Turnstile encoding_;
  std::shared_mutex room_;
};

void add_new(const std::vector<std::string>& lines, std::vector<std::string>& all) {
  for (const std::string& line : lines) {
    if (!std::ranges::contains(all, line)) all.push_back(line);
  }
}

}  // namespace

void run_movies(const Sequence& sequence, RunOptions options, RenderContext& context,
                const std::function<void(FrameResult)>& on_result) {
  MovieRunner(sequence, options, context, on_result).run_all();
}

void run_movie_of_folder(FrameResult& result, const MovieOptions& movie_options, RunOptions options,
                         RenderContext& context) {
  // The folder has announced the names as they are written, but not those of single frames.
  FileGuard own_guard;
  FrameJob job = result.job;
  if (std::ranges::none_of(job.files_written(),
                           [](const std::string& name) { return FramePattern(name).has_number(); }))
    job.guard = &own_guard;
  const auto hear = [&](const FrameResult& frame) {
    if (frame.status == Status::failed) fail("frame {}: {}", frame.job.frame.value_or(1), frame.error);
    if (frame.index == 0) result.report = frame.report;
    if (frame.index == 0 || frame.status != Status::skipped) result.status = frame.status;
    add_new(frame.report.notes, result.report.notes);
    add_new(frame.report.warnings, result.report.warnings);
  };
  record(result, [&] {
    try {
      Sequence frames(job, {}, {}, movie_options);
      frames.settle_guesses(context);
      run_movies(frames, options, context, hear);
    } catch (const Error& error) {
      // What is wrong for this file may be right for the others.
      if (error.kind() == Error::Kind::usage) fail("{}", error.what());
      throw;
    }
  });
}

bool is_running_movies() { return runs() > 0; }

}  // namespace glow
