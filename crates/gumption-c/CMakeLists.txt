# Builds the library with cargo. Either add_subdirectory() this folder, or install it and use find_package(Gumption)
# or pkg-config. Each way gives the targets Gumption::static and Gumption::shared.
cmake_minimum_required(VERSION 3.19)

get_filename_component(workspace "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Gumption VERSION ${version} LANGUAGES C)

option(GUMPTION_INSPECTOR "Build the inspector's server into the library" ON)
set(GUMPTION_PROFILE release CACHE STRING "The cargo profile: release or dev")
set(GUMPTION_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(GUMPTION_CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")

if(GUMPTION_PROFILE STREQUAL "dev")
  set(built "${GUMPTION_TARGET_DIR}/debug")
else()
  set(built "${GUMPTION_TARGET_DIR}/${GUMPTION_PROFILE}")
endif()
set(GUMPTION_LIBRARY_DIR "${built}")
set(GUMPTION_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/include")
include(cmake/GumptionTargets.cmake)

set(files "${GUMPTION_STATIC_FILE}" "${GUMPTION_SHARED_FILE}" ${GUMPTION_IMPORT_FILE})
# Cargo knows best what is out of date, so it runs on every build.
add_custom_target(gumption_cargo ALL
  COMMAND "${GUMPTION_CARGO}" build --package gumption-c --profile ${GUMPTION_PROFILE} --target-dir "${GUMPTION_TARGET_DIR}"
    $<$<NOT:$<BOOL:${GUMPTION_INSPECTOR}>>:--no-default-features>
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
