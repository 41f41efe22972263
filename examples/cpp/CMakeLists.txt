cmake_minimum_required(VERSION 3.24)
project(arc LANGUAGES CXX)

find_package(midline REQUIRED)
add_executable(arc arc.cpp)
target_link_libraries(arc PRIVATE midline::midline)
