// A host that traps exceptions, flushes denormals or rounds another way gets the same bits, and keeps its mode.

#include "tour.h"
#include <inttypes.h>
#include <pthread.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
static unsigned get_mode(void) { return _mm_getcsr(); }
static void set_mode(unsigned mode) { _mm_setcsr(mode); }
// The standard mode; traps for invalid, divide by zero and overflow; flushing; toward zero; and all of those.
static const unsigned modes[] = {0x1f80, 0x1900, 0x9fc0, 0x7f80, 0xf940};
#elif defined(__aarch64__)
static unsigned get_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return (unsigned)mode;
}
static void set_mode(unsigned mode) { __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode)); }
static const unsigned modes[] = {0, 0x700, 0x1000000, 0xc00000, 0x1c00700};
#else
static unsigned get_mode(void) { return 0; }
static void set_mode(unsigned mode) { (void)mode; }
static const unsigned modes[] = {0, 0};
#endif

static unsigned hosts_mode, shared_steps;

static void *run_one(void *job) {
  set_mode(hosts_mode);
  ragdoll_job_run(job);
  CHECK(get_mode() == hosts_mode);
  return NULL;
}

// It leaves all the work to another thread.
static void run_jobs(void *user, uint32_t count, const RagdollJob *job) {
  pthread_t thread;
  CHECK(get_mode() == hosts_mode && user == NULL && count == 2);
  CHECK(pthread_create(&thread, NULL, run_one, (void *)job) == 0 && pthread_join(thread, NULL) == 0);
  shared_steps++;
}

int main(void) {
  uint64_t hashes[COUNT(modes)];
  for (size_t i = 0; i < COUNT(modes); i++) {
    static Tour tour;
    // A processor may lack some of the bits.
    set_mode(modes[i]);
    hosts_mode = get_mode();
    tour_fit(&tour);
    REFUSED(INVALID, "share", ragdoll_blend_poses(tour.pose, tour.pose, 1, NAN, tour.fallen, &error));
    hashes[i] = tour_play(&tour, run_jobs);
    CHECK(get_mode() == hosts_mode && hashes[i] == hashes[0]);
    set_mode(modes[0]);
  }
  CHECK(shared_steps > 0);
  printf("test_float_mode: the hash %016" PRIx64 " in %zu modes\n", hashes[0], COUNT(modes));
  return 0;
}
