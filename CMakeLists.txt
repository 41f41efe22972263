cmake_minimum_required(VERSION 3.24...3.31)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(midline VERSION ${version} DESCRIPTION "Principal curves" LANGUAGES CXX)

option(MIDLINE_PYTHON "Build the Python extension, and install it in place of the library" OFF)
option(MIDLINE_TESTS "Build the core's tests" OFF)
option(MIDLINE_BENCH "Build the core's benchmarks" OFF)
option(MIDLINE_WERROR "Treat compiler warnings as errors" OFF)
set(MIDLINE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "midline needs the vector extensions of GCC or Clang, which MSVC's cl lacks. "
                      "Build it with clang-cl (-T ClangCL) or MinGW-w64.")
endif()
if(MSVC)
  add_compile_options(/utf-8)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MIDLINE_SANITIZE)
  add_compile_options(-fsanitize=${MIDLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${MIDLINE_SANITIZE})
endif()

function(midline_warnings target)
  # To clang-cl, -Wall means every warning that there is.
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/W4,-Wall> -Wextra -Wpedantic -Wshadow
                                           $<$<BOOL:${MIDLINE_WERROR}>:-Werror>)
endfunction()

find_package(Threads REQUIRED)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS core/include/*.hpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/src/*.cpp)
add_library(midline STATIC ${sources})
add_library(midline::midline ALIAS midline)
set_target_properties(midline PROPERTIES LINKER_LANGUAGE CXX)
target_sources(midline PUBLIC FILE_SET HEADERS BASE_DIRS core/include FILES ${headers})
target_include_directories(midline PRIVATE core/src)
target_compile_features(midline PUBLIC cxx_std_20)
target_link_libraries(midline PRIVATE Threads::Threads)
midline_warnings(midline)
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC for Windows counts on the registers that its copy of an inline function leaves alone. The
  # linker may keep another file's copy, and values are then lost across the call.
  target_compile_options(midline PUBLIC -fno-ipa-ra)
endif()

if(MIDLINE_PYTHON)
  include(cmake/python.cmake)
else()
  include(cmake/install.cmake)
endif()
include(cmake/checks.cmake)
