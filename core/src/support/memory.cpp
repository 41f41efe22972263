#include "support/memory.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace midline {

std::vector<double> with_room_for(std::size_t count) {
  std::vector<double> values;
  values.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  void* start = values.data();
  std::size_t bytes = count * sizeof(double);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
#endif
  return values;
}

std::vector<double> filled(std::size_t count, double value) {
  std::vector<double> values = with_room_for(count);
  if (value == 0) {
    values.resize(count);
  } else {
    values.resize(count, value);
  }
  return values;
}

}  // namespace midline
