# Installed in lib/cmake/Gumption. The paths are relative, so the installed tree can be moved.
get_filename_component(GUMPTION_LIBRARY_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
get_filename_component(GUMPTION_INCLUDE_DIR "${GUMPTION_LIBRARY_DIR}/../include" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/GumptionTargets.cmake")
