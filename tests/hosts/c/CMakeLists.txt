cmake_minimum_required(VERSION 3.19)
project(GumptionHostTests LANGUAGES C CXX)

find_package(Gumption REQUIRED)
find_package(Threads REQUIRED)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(play play.cpp)
target_link_libraries(play Gumption::static)

add_executable(api main.c features.c misuse.c)
target_link_libraries(api Gumption::shared Threads::Threads)
