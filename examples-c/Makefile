# make run                    builds the static library and the programs, and runs them
# make run RUNNER=valgrind    runs each under another program
# make header                 compiles the headers as pedantic C99 and C++17

PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../target
CFLAGS ?= -O2 -g
LDLIBS += -lm -lpthread -ldl

STRICT := -I../include -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Werror
OUT := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
PROGRAMS := $(patsubst %.c,$(OUT)/examples-c/%,$(sort $(wildcard *.c))) $(OUT)/examples-c/owners

# Run with no RUNNER. To a memory checker, the first's reading of an ended thread's stack is a fault, and the
# second's floating-point modes do not exist.
BARE := %/test_stack %/test_float_mode

.PHONY: all run header clean FORCE

all: $(PROGRAMS)

run: $(PROGRAMS)
	@set -e; for program in $(filter-out $(BARE),$^); do $(RUNNER) $$program; done
	@set -e; for program in $(filter $(BARE),$^); do $$program; done

# Linking as C++ shows that the names are not mangled.
header: $(OUT)/libragdoll.a
	$(CC) -std=c99 $(STRICT) -fsyntax-only -include ragdoll.h -x c /dev/null
	$(CXX) -std=c++17 $(STRICT) -fsyntax-only -fno-exceptions -include ragdoll.hpp -x c++ /dev/null
	$(CXX) -std=c++17 $(STRICT) -x c++ fall.c -x none $< $(LDLIBS) -o $(OUT)/fall-cpp

$(OUT)/examples-c/%: %.c $(wildcard *.h) ../include/ragdoll.h $(OUT)/libragdoll.a
	@mkdir -p $(@D)
	$(CC) -std=c99 $(STRICT) $(CFLAGS) $< $(OUT)/libragdoll.a $(LDFLAGS) $(LDLIBS) -o $@

$(OUT)/examples-c/%: %.cpp $(wildcard *.h ../include/*) $(OUT)/libragdoll.a
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(STRICT) $(CFLAGS) $< $(OUT)/libragdoll.a $(LDFLAGS) $(LDLIBS) -o $@

$(OUT)/libragdoll.a: FORCE
	$(CARGO) build -p ragdoll-ffi --profile $(PROFILE)

clean:
	rm -rf $(OUT)/examples-c $(OUT)/fall-cpp
