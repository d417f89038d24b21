#include "result_memory.h"

#include <cstdlib>
#include <utility>

#include "base/os/allocate.h"

namespace glow::python {
namespace {

struct Block {
  std::shared_ptr<std::byte> memory;
  size_t bytes = 0;
};

/// The GIL guards it.
Block spare;

void give_back(void* dropped) noexcept {
  constexpr size_t largest_kept = size_t{512} << 20;
  const std::unique_ptr<Block> block(static_cast<Block*>(dropped));
  if (block->bytes <= largest_kept) spare = std::move(*block);
}

}  // namespace

nanobind::ndarray<nanobind::numpy, uint8_t> result_memory(size_t bytes) {
  auto block = std::make_unique<Block>(std::exchange(spare, {}));
  if (block->bytes != bytes) {
    block->memory.reset();
    *block = {allocate(bytes), bytes};
  }
  void* const first = block->memory.get();
  return {first, {bytes}, nanobind::capsule(block.release(), give_back)};
}

// malloc keeps up to twice the largest block that has been freed, so one large array would do the same.
void warm_up_malloc() {
  void* volatile block = std::malloc(size_t{30} << 20);
  std::free(block);
}

}  // namespace glow::python
