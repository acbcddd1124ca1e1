// How these programs stop when something is wrong.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <ragdoll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static RagdollError error;

static inline void stop_unless(bool holds, const char *file, int line, const char *why) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s\n", file, line, why);
    exit(EXIT_FAILURE);
  }
}

static inline void refused(RagdollStatus got, RagdollStatus expected, const char *words,
                           const char *file, int line) {
  stop_unless(got != RAGDOLL_OK, file, line, "the call succeeded");
  bool named = got == expected && error.status == got && strstr(error.message, words);
  stop_unless(named, file, line, error.message);
}

// The call must fail with this status, and a message that has these words.
#define REFUSED(status, words, call) \
  refused(call, RAGDOLL_ERROR_##status, words, __FILE__, __LINE__)
// The call, which is given &error, must succeed.
#define TRY(call) stop_unless((call) == RAGDOLL_OK, __FILE__, __LINE__, error.message)
#define CHECK(condition) stop_unless(condition, __FILE__, __LINE__, "not true: " #condition)
#define NEAR(a, b) CHECK(fabs((double)(a) - (double)(b)) < 1e-4)
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

#endif
