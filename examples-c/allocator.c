// Gives the library the game's own allocator, which counts. No frame of a first fall on a mesh uses it.

#define _POSIX_C_SOURCE 200112L
#include "tour.h"

#ifdef _WIN32
#include <malloc.h>
#define take(size, alignment) _aligned_malloc(size, alignment)
#define give_back _aligned_free
#else
static void *take(size_t size, size_t alignment) {
  void *block;
  return posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size) ? NULL : block;
}
#define give_back free
#endif

typedef struct Heap {
  size_t calls, bytes;
} Heap;

// A game that steps on several threads needs callbacks that are safe for that.
static void *allocate(void *user, size_t size, size_t alignment) {
  Heap *heap = user;
  heap->calls++;
  heap->bytes += size;
  return take(size, alignment);
}

static void release(void *user, void *block, size_t size, size_t alignment) {
  CHECK((uintptr_t)block % alignment == 0);
  ((Heap *)user)->bytes -= size;
  give_back(block);
}

static void run_in_turn(void *user, uint32_t count, const RagdollJob *job) {
  (void)user;
  while (count--) ragdoll_job_run(job);
}

int main(void) {
  Heap heap = {0, 0};
  RagdollAllocator allocator = ragdoll_default_allocator();
  allocator.user = &heap;
  allocator.allocate = allocate;
  REFUSED(NULL, "release", ragdoll_set_allocator(&allocator, &error));
  allocator.release = release;
  TRY(ragdoll_set_allocator(&allocator, &error));

  static Tour tour;
  tour_fit(&tour);
  tour_begin(&tour);
  REFUSED(INVALID, "before you create", ragdoll_set_allocator(NULL, &error));
  Heap before = heap;
  for (int frame = 0; frame < 60; frame++) tour_frame(&tour, frame, frame % 2 ? run_in_turn : NULL);
  printf("allocator: the game holds %zu KiB, and its frames allocated %zu times\n", heap.bytes / 1024,
         heap.calls - before.calls);
  CHECK(before.bytes > 0 && heap.calls == before.calls);

  tour_end(&tour);
  CHECK(heap.bytes == 0);
  TRY(ragdoll_set_allocator(NULL, &error));
  return 0;
}
