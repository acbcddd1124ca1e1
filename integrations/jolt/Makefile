# make run    builds the adapter's checks against conda-forge's Jolt, which micromamba fetches, and runs them

PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target
JOLT_PREFIX ?= $(abspath $(CARGO_TARGET_DIR))/jolt
CXXFLAGS ?= -O2

# Jolt's headers must be compiled as its library was.
JOLT := -isystem $(JOLT_PREFIX)/include -ffp-contract=off -fno-rtti -fno-exceptions -mavx2 -mbmi -mpopcnt -mlzcnt \
  -mf16c -DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_OBJECT_STREAM -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_USE_AVX2 \
  -DJPH_USE_AVX -DJPH_USE_SSE4_1 -DJPH_USE_SSE4_2 -DJPH_USE_LZCNT -DJPH_USE_TZCNT -DJPH_USE_F16C
STRICT := -std=c++17 -I. -I../../include -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Werror
OUT := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
PROGRAMS := $(patsubst tests/%.cpp,$(OUT)/jolt/%,$(sort $(wildcard tests/*.cpp)))

.PHONY: all run FORCE

all: $(PROGRAMS)

run: $(PROGRAMS)
	@set -e; for program in $^; do $$program; done

$(OUT)/jolt/%: tests/%.cpp $(wildcard *.h tests/*.h ../../include/*) $(OUT)/libragdoll.a $(JOLT_PREFIX)/lib/libJolt.so
	@mkdir -p $(@D)
	$(CXX) $(STRICT) $(JOLT) $(CXXFLAGS) $< $(OUT)/libragdoll.a -L$(JOLT_PREFIX)/lib -Wl,-rpath,$(JOLT_PREFIX)/lib \
	  -lJolt -lm -pthread -ldl -o $@

$(OUT)/libragdoll.a: FORCE
	$(CARGO) build -p ragdoll-ffi --profile $(PROFILE)

$(JOLT_PREFIX)/lib/libJolt.so:
	micromamba create --yes --quiet --prefix $(JOLT_PREFIX) --channel conda-forge jolt-physics=5.5.0
