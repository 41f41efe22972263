find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# One wheel serves Python 3.12 and later, and 3.11 has its own. nanobind's split mode would serve
# both with one, but through a package that has no source release and must share our C++ runtime.
file(GLOB bindings CONFIGURE_DEPENDS python/bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${bindings})
target_link_libraries(_core PRIVATE midline::midline)
midline_warnings(_core)
install(TARGETS _core LIBRARY DESTINATION midline)
