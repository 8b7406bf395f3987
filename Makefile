# A front for the CMake presets. `make PRESET=sanitize test` picks another.
PRESET ?= default
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
TOOLS := .deps/build/bin
BUILD := $(if $(filter default,$(PRESET)),build,build-$(PRESET))
BUILD_TARGET = $(TOOLS)/cmake --build --preset $(PRESET) --parallel $(JOBS) --target

# With paths made relative to the checkout, a wheel or a fresh clone gets its objects from ccache.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

.PHONY: all dependencies configure demo test programs fuzz bench cross package wheel install clean

all: configure
	$(BUILD_TARGET) all

dependencies:
	@python3 tools/get_dependencies.py

configure: dependencies
	@test -f $(BUILD)/build.ninja || $(TOOLS)/cmake --preset $(PRESET)

# `make demo IMAGE=photo.png` takes your own picture.
demo: all
	$(BUILD)/bin/wavegrid-demo $(BUILD)/demo.png $${IMAGE:+"$$IMAGE"}

test: configure
	$(BUILD_TARGET) all test_programs
	$(TOOLS)/ctest --preset $(PRESET) --parallel $(JOBS) $(CTEST_FLAGS)

# ggml and FFmpeg on the Vulkan driver. They take 1.5 GB.
programs: configure
	@python3 tools/get_dependencies.py --programs
	$(BUILD_TARGET) wavegrid_command wavegrid_driver wavegrid-ggml-graphs
	WAVEGRID_BUILD=$(BUILD) python3 -B -m unittest discover -v -s tests/programs

# It needs a Clang with libFuzzer. `make fuzz FUZZ_CXX=clang++-22 FUZZ=spirv FUZZ_SECONDS=600`
FUZZ_CXX ?= clang++
FUZZ ?= spirv npy png text value profile baseline
FUZZ_SECONDS ?= 60
fuzz: dependencies
	test -f build-fuzz/build.ninja || CXX=$(FUZZ_CXX) $(TOOLS)/cmake --preset fuzz --fresh
	$(TOOLS)/cmake --preset fuzz -DFUZZ_SECONDS=$(FUZZ_SECONDS)
	$(TOOLS)/cmake --build --preset fuzz --parallel $(JOBS) --target $(addprefix fuzz-,$(FUZZ))

bench: configure
	$(BUILD_TARGET) all wavegrid-bench wavegrid-call-cost
	$(BUILD)/bin/wavegrid-bench
	PYTHONPATH=$(BUILD)/python .deps/python/bin/python bench/python/bench.py

# wavegrid::vulkan and its example, in build-windows and build-aarch64.
cross: configure
	@python3 tools/get_dependencies.py --cross
	$(BUILD_TARGET) wavegrid_kernels
	$(MAKE) PRESET=windows
	$(MAKE) PRESET=aarch64

package: all
	$(TOOLS)/cpack --preset $(PRESET)

# The pinned Python builds one wheel for 3.12 and later.
wheel: dependencies
	@python3 tools/get_dependencies.py --python
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) .deps/python/bin/python -m pip wheel --no-deps --wheel-dir build/dist .

install: all
	$(TOOLS)/cmake --install $(BUILD) $${PREFIX:+--prefix "$$PREFIX"}

clean:
	rm -rf $(BUILD) build-wheel-*
