#pragma once

// What machine.cpp asks of the operating system. linux.cpp answers it, and portable.cpp does elsewhere.

#include <cstdint>

namespace glow {

/// The machine's, or the container's.
uint64_t machine_memory();
/// What `ulimit -v` and `ulimit -d` allow, or the largest number.
uint64_t process_limit();
/// What is left of that. Those limits also count libraries and threads' stacks, which can be most of what
/// they allow. Only the first counts `code` that is yet to be loaded.
uint64_t room_in_process(uint64_t code = 0);
uint64_t open_file_limit();

}  // namespace glow
