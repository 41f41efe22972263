# Clang with libc++. Version 16 is of the age of Xcode 15, the oldest that has std::ranges whole.
set(CMAKE_C_COMPILER clang-16)
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
