# Links the static library straight from the checkout, in whichever configuration and runtime is chosen.
cmake_minimum_required(VERSION 3.20)
project(GumptionRuntimes LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
add_subdirectory(../../../../crates/gumption-c gumption)
add_executable(play ../play.cpp)
target_link_libraries(play Gumption::static)
