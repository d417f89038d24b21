#include "io/file_guard.h"

#include "base/error.h"
#include "io/files.h"

namespace glow {
namespace {

void refuse_both(const std::string& output, const std::string& input) {
  if (!output.empty() && !input.empty())
    fail_usage("{}: is the same file as the input {}; choose another output", output, input);
}

}  // namespace

void FileGuard::note(const std::string& identity, const std::string& path, std::string Use::* role,
                     bool is_own) {
  const std::scoped_lock lock(mutex_);
  if (!is_own && !uses_.contains(identity)) return;
  Use& use = uses_[identity];
  if (role == &Use::written_as && !use.written_as.empty())
    fail_usage("{}: would be written twice; give each output and frame a name of its own", path);
  use.*role = path;
  refuse_both(use.written_as, use.read_as);
}

void FileGuard::will_read(const std::string& path) {
  const std::string identity = file_identity(path);
  if (outer_) outer_->note(identity, path, &Use::read_as, false);
  note(identity, path, &Use::read_as, true);
}

void FileGuard::will_write(const std::string& path) {
  const std::string identity = file_identity(path);
  if (outer_) outer_->note(identity, path, &Use::written_as, false);
  note(identity, path, &Use::written_as, true);
}

void FileGuard::check_still_free(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = uses_.find(file_identity(path)); found != uses_.end())
    refuse_both(path, found->second.read_as);
}

}  // namespace glow
