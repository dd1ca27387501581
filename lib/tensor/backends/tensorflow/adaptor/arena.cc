// Each request takes the first gap that fits, so that the same few pages are used again and again.
#include "arena.h"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <new>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace {
// Pages that are never touched cost nothing, so a region can be generous.
constexpr size_t ALIGNMENT = 4096, HUGE_PAGE = 2 << 20, LEAST_REGION = 1 << 30;

struct Region {
  char *start, *end;
  std::map<char*, size_t> gaps;
};

// Never destroyed: tensors may be freed after main() has ended.
std::list<Region>& regions = *new std::list<Region>;
std::mutex& guard = *new std::mutex;

size_t wholePages(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

Region newRegion(size_t bytes) {
  char* start = static_cast<char*>(operator new(bytes, std::align_val_t(HUGE_PAGE)));
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);  // Huge pages fault in faster, and spare the address cache.
#endif
  return {start, start + bytes, {{start, bytes}}};
}
}  // namespace

void* takeMemory(size_t bytes) {
  const std::lock_guard<std::mutex> lock(guard);
  bytes = wholePages(bytes);
  for (auto region = regions.begin();; region++) {
    if (region == regions.end()) region = regions.insert(region, newRegion(std::max(bytes, LEAST_REGION)));
    for (const auto [start, size] : region->gaps) {
      if (size < bytes) continue;
      region->gaps.erase(start);
      if (size > bytes) region->gaps[start + bytes] = size - bytes;
      return start;
    }
  }
}

void giveMemory(void* memory, size_t bytes) {
  const std::lock_guard<std::mutex> lock(guard);
  char* start = static_cast<char*>(memory);
  auto& gaps = std::find_if(regions.begin(), regions.end(), [&](const Region& region) {
                 return region.start <= start && start < region.end;
               })->gaps;
  const auto joinWithNext = [&](auto gap) {
    const auto next = std::next(gap);
    if (next == gaps.end() || gap->first + gap->second != next->first) return;
    gap->second += next->second;
    gaps.erase(next);
  };
  const auto gap = gaps.emplace(start, wholePages(bytes)).first;
  joinWithNext(gap);
  if (gap != gaps.begin()) joinWithNext(std::prev(gap));
}
