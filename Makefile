# A thin front for CMake. Each target first installs the Debian packages that it lacks.
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
SKEDGE_TEST_DATA ?= $(wildcard $(abspath ../shared))
export PYTHON
ifneq ($(SKEDGE_TEST_DATA),)
export SKEDGE_TEST_DATA
endif
MAKEFLAGS += --no-print-directory

# $(call configure,FOLDER,OPTIONS)
configure = cmake -S . -B $(1) --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF $(2) $(CMAKE_FLAGS) >/dev/null
# Tests run side by side, so their idle threads must not spin.
CTEST = OMP_WAIT_POLICY=passive ctest -j $(JOBS) --output-on-failure $(CTEST_FLAGS) --test-dir
WITH_PYTHON = -DSKEDGE_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/build/venv/bin/python
PYTEST = build/venv/bin/python -m pytest --quiet

# $(call variant,NAME,OPTIONS) builds everything again in build/NAME.
variant = $(call configure,build/$(1),-DSKEDGE_TESTS=ON $(2)) && cmake --build build/$(1) -j $(JOBS)
comma := ,

.PHONY: all demo demo-live tests python test test-slow test-sanitize test-threads test-clang \
        test-aarch64 test-old-cpu test-fresh fuzz lint benchmarks bench results install wheel clean

all:
	@scripts/setup.sh build
	@$(call configure,build)
	@echo "Building build/skedge"
	@cmake --build build -j $(JOBS) --target skedge

demo: all
	build/skedge compare pool --report build/demo.html

demo-live: tests
	scripts/demo-live.sh build

tests:
	@scripts/setup.sh build test
	@$(call configure,build,-DSKEDGE_TESTS=ON)
	@cmake --build build -j $(JOBS)

python: tests
	@scripts/setup.sh python
	@scripts/python-venv.sh build
	@$(call configure,build,$(WITH_PYTHON))
	@cmake --build build -j $(JOBS) --target skedge_python

test: python
	$(CTEST) build
	PYTHONPATH=$(CURDIR)/build/python $(PYTEST)

test-slow: tests
	SKEDGE_TEST_SLOW=1 build/tests/docs_commands

# Python itself frees little at exit, so its tests look for leaks by measuring the heap instead.
test-sanitize:
	@scripts/setup.sh build test python
	@scripts/python-venv.sh build
	@$(call variant,sanitize,$(WITH_PYTHON) -DCMAKE_BUILD_TYPE=RelWithDebInfo -DSKEDGE_SANITIZE=address$(comma)undefined)
	$(CTEST) build/sanitize
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
	  ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=$(CURDIR)/build/sanitize/python \
	  $(PYTEST) -m 'not torch and not packaging and not heap'

# Python gets gcc's runtime of the sanitizer, since that of clang 14 crashes when it is preloaded.
THREADED = api_api|cli_(commands|init|reproduce|sweep|traces)|input_trace_files|learn_training|model_model|serve_(api|learning)|study_compare
test-threads:
	@scripts/setup.sh build test python clang
	@scripts/python-venv.sh build
	@$(call variant,threads,$(WITH_PYTHON) -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo -DSKEDGE_SANITIZE=thread)
	scripts/test-threads.sh build/threads env $(CTEST) build/threads -R '$(THREADED)'
	scripts/test-threads.sh build/threads env PYTHONPATH=$(CURDIR)/build/threads/python \
	  LD_PRELOAD=$$(gcc -print-file-name=libtsan.so) $(PYTEST) -k 'thread and not fork'

test-clang:
	@scripts/setup.sh build test clang
	@$(call variant,clang,-DCMAKE_C_COMPILER=clang)
	$(CTEST) build/clang

test-aarch64:
	@scripts/setup.sh build test aarch64 emulator
	@scripts/arm64-libraries.sh build/aarch64/libraries
	@$(call variant,aarch64,-DCMAKE_TOOLCHAIN_FILE=cmake/aarch64.toolchain)
	$(CTEST) build/aarch64

# The default build, on a processor with nothing after SSE3.
test-old-cpu:
	@scripts/setup.sh build test emulator
	@$(call variant,old-cpu,-DCMAKE_SYSTEM_NAME=Linux '-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-x86_64;-cpu;qemu64')
	$(CTEST) build/old-cpu

test-fresh:
	@scripts/setup.sh fresh
	scripts/test-fresh.sh build/fresh 'make demo && make test'

# FUZZ may name some of the targets and formats, such as FUZZ='scenario trace:sacct'.
FUZZ_SECONDS ?= 600
fuzz:
	@scripts/setup.sh build clang
	@$(call configure,build/fuzzers,-DCMAKE_C_COMPILER=clang -DSKEDGE_FUZZ=ON -DSKEDGE_SANITIZE=address$(comma)undefined)
	@cmake --build build/fuzzers -j $(JOBS) --target fuzzers
	tests/fuzz/run.sh build/fuzzers $(FUZZ_SECONDS) $(FUZZ)

lint: python
	@scripts/setup.sh lint
	scripts/lint.sh build

benchmarks: python
	@scripts/setup.sh bench

bench: benchmarks
	@for script in bench/run_*.sh; do echo "== $$script"; $$script build || exit 1; done

results: benchmarks
	@for script in bench/results_*.sh; do echo "== $$script"; $$script build || exit 1; done

# Only the copying is done as root, and only if PREFIX needs it, so that `build` stays yours.
install: all
	@$(call configure,build,-DCMAKE_INSTALL_PREFIX=$(PREFIX))
	@cmake --build build -j $(JOBS) --target skedge skedge_shared
	@mkdir -p $(DESTDIR)$(PREFIX) 2>/dev/null && [ -w $(DESTDIR)$(PREFIX) ] || as_root="sudo DESTDIR=$(DESTDIR)"; \
	  $$as_root cmake --install build

wheel:
	@scripts/setup.sh build wheel
	@$(PYTHON) -m venv build/wheel-venv
	build/wheel-venv/bin/pip wheel --no-deps --wheel-dir dist .

clean:
	rm -rf build
