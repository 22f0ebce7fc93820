# Builds the library with cargo. Either add_subdirectory() this folder, or install it and use find_package(Gumption)
# or pkg-config. Each way gives the targets Gumption::static and Gumption::shared.
cmake_minimum_required(VERSION 3.20)

get_filename_component(workspace "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Gumption VERSION ${version} LANGUAGES C)

option(GUMPTION_INSPECTOR "Build the inspector's server into the library" ON)
set(GUMPTION_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(GUMPTION_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(GUMPTION_CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")

string(REGEX REPLACE "^dev$" debug built "${GUMPTION_PROFILE}")
set(GUMPTION_LIBRARY_DIR "${GUMPTION_TARGET_DIR}/${built}")
set(GUMPTION_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/include")
include(cmake/GumptionTargets.cmake)

set(files "${GUMPTION_STATIC_FILE}" "${GUMPTION_SHARED_FILE}" ${GUMPTION_IMPORT_FILE})
set(options --package gumption-c --profile ${GUMPTION_PROFILE} $<$<NOT:$<BOOL:${GUMPTION_INSPECTOR}>>:--no-default-features>)
if(MSVC)
  set(for_runtime "${GUMPTION_TARGET_DIR}/${GUMPTION_RUNTIME}")
  set(is_debug "$<IN_LIST:${GUMPTION_RUNTIME},MultiThreadedDebug$<SEMICOLON>MultiThreadedDebugDLL>")
  set(is_static "$<IN_LIST:${GUMPTION_RUNTIME},MultiThreaded$<SEMICOLON>MultiThreadedDebug>")
  set(build_for_runtime
    COMMAND "${CMAKE_COMMAND}" -E env "CXXFLAGS=-M$<IF:${is_static},T,D>$<${is_debug}:d>"
      "RUSTFLAGS=-Ctarget-feature=$<IF:${is_static},+,->crt-static"
      "${GUMPTION_CARGO}" rustc ${options} --crate-type staticlib --target-dir "${for_runtime}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      "${for_runtime}/${built}/${CMAKE_STATIC_LIBRARY_PREFIX}gumption_c${CMAKE_STATIC_LIBRARY_SUFFIX}" "${GUMPTION_STATIC_FILE}")
endif()
# Cargo knows best what is out of date, so it runs on every build.
add_custom_target(gumption_cargo ALL
  COMMAND "${GUMPTION_CARGO}" build ${options} --target-dir "${GUMPTION_TARGET_DIR}"
  ${build_for_runtime}
  WORKING_DIRECTORY "${workspace}"
  BYPRODUCTS ${files}
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
add_dependencies(Gumption::static gumption_cargo)
add_dependencies(Gumption::shared gumption_cargo)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(GumptionConfigVersion.cmake COMPATIBILITY SameMajorVersion)
list(JOIN GUMPTION_SYSTEM_LIBRARIES " -l" system_libraries)
configure_file(cmake/gumption.pc.in gumption.pc @ONLY)
configure_file(cmake/gumption-static.pc.in gumption-static.pc @ONLY)

install(FILES include/gumption.h DESTINATION include)
install(FILES ${files} DESTINATION lib)
install(FILES cmake/GumptionConfig.cmake cmake/GumptionTargets.cmake "${CMAKE_CURRENT_BINARY_DIR}/GumptionConfigVersion.cmake"
  DESTINATION lib/cmake/Gumption)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/gumption.pc" "${CMAKE_CURRENT_BINARY_DIR}/gumption-static.pc"
  DESTINATION lib/pkgconfig)
