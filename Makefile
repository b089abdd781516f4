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
CTEST = ctest -j $(JOBS) --output-on-failure --test-dir

.PHONY: all demo demo-live tests test test-slow test-sanitize lint benchmarks bench results install clean

all:
	@scripts/setup.sh build
	@$(call configure,build)
	@echo "Building build/skedge"
	@cmake --build build -j $(JOBS) --target skedge

demo: all
	build/skedge compare pool

demo-live: tests
	scripts/demo-live.sh build

tests:
	@scripts/setup.sh build test
	@$(call configure,build,-DSKEDGE_TESTS=ON)
	@cmake --build build -j $(JOBS)

test: tests
	$(CTEST) build

test-slow: tests
	SKEDGE_TEST_SLOW=1 build/tests/docs_commands

test-sanitize:
	@scripts/setup.sh build test
	@$(call configure,build/sanitize,-DSKEDGE_TESTS=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo -DSKEDGE_SANITIZE=address$(comma)undefined)
	@cmake --build build/sanitize -j $(JOBS)
	$(CTEST) build/sanitize
comma := ,

lint: tests
	@scripts/setup.sh lint
	scripts/lint.sh build

benchmarks: tests
	@scripts/setup.sh bench

bench: benchmarks
	@for script in bench/run_*.sh; do echo "== $$script"; $$script build || exit 1; done

results: benchmarks
	@for script in bench/results_*.sh; do echo "== $$script"; $$script build || exit 1; done

install: all
	@$(call configure,build,-DCMAKE_INSTALL_PREFIX=$(PREFIX))
	@cmake --build build -j $(JOBS)
	cmake --install build

clean:
	rm -rf build
