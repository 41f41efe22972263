# The core's tests and benchmarks. Each framework is downloaded only if it is not installed.
include(FetchContent)

function(midline_check target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${files})
  target_include_directories(${target} PRIVATE core/src ${folder})
  target_link_libraries(${target} PRIVATE midline::midline Threads::Threads ${ARGN})
  midline_warnings(${target})
endfunction()

if(MIDLINE_TESTS)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(GTest GIT_REPOSITORY https://github.com/google/googletest.git
                       GIT_TAG v1.14.0 GIT_SHALLOW ON FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(GTest)
  midline_check(midline_tests core/tests GTest::gmock GTest::gtest_main)
  enable_testing()
  include(GoogleTest)
  # Wine is slow to start for the first time.
  gtest_discover_tests(midline_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 300)
endif()

if(MIDLINE_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git
                       GIT_TAG v1.8.3 GIT_SHALLOW ON FIND_PACKAGE_ARGS CONFIG)
  FetchContent_MakeAvailable(benchmark)
  midline_check(midline_bench core/bench benchmark::benchmark_main)
endif()

# Compiled with the tests, so that the example stays true to the headers.
if(MIDLINE_TESTS)
  add_executable(midline_example examples/cpp/arc.cpp)
  target_link_libraries(midline_example PRIVATE midline::midline)
  midline_warnings(midline_example)
  add_test(NAME Example.FitsAHalfCircle COMMAND midline_example)
endif()
