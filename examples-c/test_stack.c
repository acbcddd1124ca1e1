// Every call but a fit keeps to 32 KiB of stack. The stack is painted first, and looked at afterwards.

#define _POSIX_C_SOURCE 200112L
#include "tour.h"
#include <pthread.h>

enum { STACK = 1 << 20, PAINT = 0xa5, MOST = 32 << 10 };

static Tour tour;
static uintptr_t top;

static void run_here(void *user, uint32_t count, const RagdollJob *job) {
  (void)user;
  while (count--) ragdoll_job_run(job);
}

static void *play(void *unused) {
  top = (uintptr_t)&unused;
  tour_play(&tour, run_here);
  return NULL;
}

int main(void) {
  void *stack;
  pthread_t thread;
  pthread_attr_t attributes;
  tour_fit(&tour);
  CHECK(posix_memalign(&stack, 1 << 16, STACK) == 0);
  memset(stack, PAINT, STACK);
  CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstack(&attributes, stack, STACK) == 0);
  CHECK(pthread_create(&thread, &attributes, play, NULL) == 0 && pthread_join(thread, NULL) == 0);

  const unsigned char *lowest = stack;
  while (*lowest == PAINT) lowest++;
  size_t used = top - (uintptr_t)lowest;
  printf("test_stack: a game took %zu bytes of stack\n", used);
  CHECK(used < MOST);
  free(stack);
  return 0;
}
