# skedge_core: all that the command, the shared library and the Python package have in common.
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET yaml-0.1 jansson zlib libzstd expat libmd)
find_library(CSV_LIBRARY csv) # it has no pkg-config file
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv is missing (libcsv-dev on Debian)")
endif()

# src/serve/net goes into the command alone, so that the libraries need no libevent.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c src/serve/net/*.c)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM core_sources ${command_sources})
add_library(skedge_core STATIC ${core_sources})
target_include_directories(skedge_core PUBLIC src include)
target_link_libraries(skedge_core PUBLIC PkgConfig::LIBRARIES ${CSV_LIBRARY} OpenMP::OpenMP_C
                      Threads::Threads m)
