# make demo      build everything into .venv and fit the bundled example
# make build     make or refresh the editable install
# make test      the core's tests, then Python's, then R CMD check
# make lint      clang-format, clang-tidy, ruff, mypy and lintr
# make format    apply clang-format and ruff
# make sanitize  the core's tests under ASan/UBSan, then TSan
# make platforms the core's tests with Clang and libc++, on aarch64, and on Windows
# make docs      the manual as a site, in build/site
# make bench     the core's microbenchmarks
# make r-build   make or refresh the R package in build/r/library

PYTHON ?= python3
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BIN := $(CURDIR)/.venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
EDITABLE := $(PIP) --no-build-isolation --config-settings=build-dir=build/python --editable
CPP := $(shell find core python/bindings examples -name '*.[ch]pp')
CMAKE := CMakeLists.txt $(wildcard cmake/*.cmake)
COMPILED := $(filter core/include/% core/src/% python/bindings/%,$(CPP))
# An editable install lists the package's files, so it is refreshed when a folder gains one.
FOLDERS := $(shell find core python/bindings python/midline -type d -not -name __pycache__)

# Runs a command while holding a lock, so that two makes in one checkout take turns.
LOCKED := $(PYTHON) -c 'import fcntl, subprocess, sys; lock = open(".build.lock", "w"); \
	fcntl.flock(lock, fcntl.LOCK_EX); sys.exit(subprocess.call(sys.argv[1:], close_fds=False))'

export PATH := $(BIN):$(PATH)
export CMAKE_GENERATOR := Ninja
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CMAKE_CXX_COMPILER_LAUNCHER ?= $(shell command -v ccache)
export CCACHE_BASEDIR := $(CURDIR)
MAKEFLAGS += --no-print-directory

# $(call core,FOLDER,OPTIONS) configures and builds the core in build/FOLDER.
core = $(BIN)/cmake -S . -B build/$(1) --log-level=WARNING $(2) && $(BIN)/cmake --build build/$(1)
ctest = $(BIN)/ctest --test-dir build/$(1) --parallel $(JOBS) --output-on-failure --no-tests=error

.PHONY: build dev tools demo test test-core test-python lint format sanitize bench clean

build:
	@$(LOCKED) $(MAKE) --silent .venv/.built

dev:
	@$(LOCKED) $(MAKE) --silent .venv/.built .venv/.dev

tools:
	@$(LOCKED) $(MAKE) --silent .venv/.tools

.venv/.tools:
	$(PYTHON) -m venv .venv
	$(PIP) cmake ninja 'nanobind>=3.0,<4' 'scikit-build-core>=0.11'
	touch $@

# The stamp has the time at which the build began, so an edit made during it is not missed.
.venv/.built: .venv/.tools pyproject.toml $(CMAKE) $(COMPILED) $(FOLDERS)
	echo "Building midline into .venv"
	touch $@.new
	$(EDITABLE) .
	mv $@.new $@

.venv/.dev: pyproject.toml | .venv/.built
	echo "Installing the development tools"
	$(EDITABLE) '.[dev]'
	touch $@

demo: build
	$(BIN)/midline fit examples/spiral.csv --ignore truth -o build/demo.csv --plot build/demo.png

test: test-core test-python test-r

test-core: tools
	$(call core,core,-DMIDLINE_TESTS=ON -DMIDLINE_WERROR=ON)
	$(call ctest,core)

test-python: dev
	@command -v chromium >/dev/null || .ci/apt-packages chromium
	$(BIN)/pytest --quiet

lint: dev lint-r
	@$(CLANG_FORMAT) --dry-run --Werror $(CPP)
	.ci/layers
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/cmake -S . -B build/lint --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
		-DMIDLINE_TESTS=ON -DMIDLINE_BENCH=ON -DMIDLINE_PYTHON=ON -DPython_EXECUTABLE=$(BIN)/python
	@echo $(filter %.cpp,$(CPP)) | xargs -n 1 -P $(JOBS) $(CLANG_TIDY) --quiet -p build/lint

format: dev
	@$(CLANG_FORMAT) -i $(CPP) $(R_GLUE) r/src/*.h
	$(BIN)/ruff format

SANITIZED := -DCMAKE_BUILD_TYPE=Debug -DMIDLINE_TESTS=ON -DMIDLINE_SANITIZE=
ADDRESS := address,undefined

sanitize: tools
	$(call core,asan,$(SANITIZED)$(ADDRESS))
	$(call ctest,asan)
	$(call core,tsan,$(SANITIZED)thread)
	$(call ctest,tsan)

bench: tools
	$(call core,bench,-DMIDLINE_BENCH=ON)
	build/bench/midline_bench

clean:
	rm -rf .venv build
	cd r && ./cleanup

include cmake/platforms/rules.mk
include r/dev/rules.mk
include docs/rules.mk
