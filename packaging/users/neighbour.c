// A game that links Ragdoll beside another Rust library.

#include "check.h"

bool neighbour_works(void);

int main(void) {
  CHECK(neighbour_works());
  REFUSED(NULL, "`set`", ragdoll_set_create(NULL, NULL, &error));
  return 0;
}
