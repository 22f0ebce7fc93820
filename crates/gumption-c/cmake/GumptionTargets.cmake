# Defines Gumption::static and Gumption::shared from GUMPTION_LIBRARY_DIR and GUMPTION_INCLUDE_DIR.

set(GUMPTION_STATIC_FILE "${GUMPTION_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}gumption_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(GUMPTION_SHARED_FILE "${GUMPTION_LIBRARY_DIR}/libgumption_c${CMAKE_SHARED_LIBRARY_SUFFIX}")

# What Rust's standard library and Luau, which is C++, need from the system.
if(WIN32)
  set(GUMPTION_SHARED_FILE "${GUMPTION_LIBRARY_DIR}/gumption_c.dll")
  set(GUMPTION_SYSTEM_LIBRARIES advapi32 bcrypt dbghelp ntdll userenv ws2_32)
  if(MINGW)
    set(GUMPTION_IMPORT_FILE "${GUMPTION_LIBRARY_DIR}/libgumption_c.dll.a")
    list(APPEND GUMPTION_SYSTEM_LIBRARIES stdc++)
  else()
    set(GUMPTION_IMPORT_FILE "${GUMPTION_LIBRARY_DIR}/gumption_c.dll.lib")
  endif()
elseif(APPLE)
  set(GUMPTION_SYSTEM_LIBRARIES c++ iconv)
else()
  set(GUMPTION_SYSTEM_LIBRARIES stdc++ pthread dl m)
endif()

# MSVC links only C++ that was compiled for the program's own runtime, so each runtime has its own static library.
if(MSVC)
  set(GUMPTION_RUNTIME "MultiThreaded$<$<CONFIG:Debug>:Debug>DLL")
  if(CMAKE_MSVC_RUNTIME_LIBRARY)
    set(GUMPTION_RUNTIME "${CMAKE_MSVC_RUNTIME_LIBRARY}")
  endif()
  set(GUMPTION_STATIC_FILE "${GUMPTION_LIBRARY_DIR}/gumption_c-${GUMPTION_RUNTIME}${CMAKE_STATIC_LIBRARY_SUFFIX}")
endif()

if(NOT TARGET Gumption::static)
  add_library(Gumption::static INTERFACE IMPORTED GLOBAL)
  set_target_properties(Gumption::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${GUMPTION_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${GUMPTION_STATIC_FILE};${GUMPTION_SYSTEM_LIBRARIES}")

  add_library(Gumption::shared SHARED IMPORTED GLOBAL)
  set_target_properties(Gumption::shared PROPERTIES
    IMPORTED_LOCATION "${GUMPTION_SHARED_FILE}"
    IMPORTED_IMPLIB "${GUMPTION_IMPORT_FILE}"
    INTERFACE_INCLUDE_DIRECTORIES "${GUMPTION_INCLUDE_DIR}")
endif()
