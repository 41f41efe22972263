# The core on other platforms, for the top Makefile to include. Each has a toolchain file here.

PLATFORMS := clang arm windows
PACKAGES_clang := clang-16 libc++-16-dev libc++abi-16-dev
PACKAGES_arm := g++-aarch64-linux-gnu qemu-user
PACKAGES_windows := g++-mingw-w64-x86-64-posix wine wine64

# The installed GoogleTest is for this machine's compiler, so each platform builds its own. -O2 is
# the level at which R compiles.
FOREIGN := -DMIDLINE_TESTS=ON -DMIDLINE_WERROR=ON -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER \
	-DFETCHCONTENT_SOURCE_DIR_GTEST=/usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O2

export WINEPREFIX := $(CURDIR)/build/wine
export WINEDEBUG := -all

.PHONY: platforms $(PLATFORMS:%=platform-%) platform-mac r-glue-windows

platforms: $(PLATFORMS:%=platform-%) platform-mac

$(PLATFORMS:%=platform-%): platform-%: tools
	@.ci/apt-packages googletest $(PACKAGES_$*)
	$(call core,$*,--toolchain cmake/platforms/$*.cmake $(FOREIGN))
	$(call ctest,$*)

# $(call r_glue,COMPILER) compiles the R package's own C++, against this machine's headers of R.
r_glue = mkdir -p build/glue && ls r/src | grep '\.cpp$$' | xargs -P $(JOBS) -I FILE $(1) -std=gnu++20 -Icore/include \
	$(R_HEADERS) $(shell grep -o -e '-DRCPP[A-Z_]*=' r/src/Makevars.in) \
	-c r/src/FILE -o build/glue/FILE.o

platform-windows: r-glue-windows

r-glue-windows: r-tools
	@.ci/apt-packages $(PACKAGES_windows)
	$(call r_glue,x86_64-w64-mingw32-g++-posix)

# Only compiled and linked, by Zig's Clang, which comes with macOS's C headers.
MAC := $(BIN)/python -m ziglang c++ -target aarch64-macos.13.3 -O0 -g0

platform-mac: tools r-tools
	$(PIP) 'ziglang==0.13.*'
	@mkdir -p build/mac
	$(MAC) -std=c++20 -Wall -Wextra -Werror -Icore/include -Icore/src \
		$(filter core/src/%.cpp,$(CPP)) examples/cpp/arc.cpp -o build/mac/arc
	$(call r_glue,$(MAC))
