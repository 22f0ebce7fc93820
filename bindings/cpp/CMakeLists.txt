cmake_minimum_required(VERSION 3.19)
project(GumptionShell LANGUAGES C CXX)

# An installed Gumption, or else the one in this repository.
find_package(Gumption QUIET)
if(NOT Gumption_FOUND)
  add_subdirectory(../../crates/gumption-c gumption)
endif()

add_executable(shell shell.cpp)
target_compile_features(shell PRIVATE cxx_std_17)
target_link_libraries(shell PRIVATE Gumption::static)
