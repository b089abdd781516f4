cmake_minimum_required(VERSION 3.18)
project(skedge VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Simulate, compare, learn and run task placement policies")

option(SKEDGE_TESTS "Build the tests" OFF)
option(SKEDGE_WERROR "Treat warnings as errors" OFF)
set(SKEDGE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE SKEDGE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wvla -fno-math-errno -fno-trapping-math)
if(SKEDGE_WERROR)
  add_compile_options(-Werror)
endif()
if(SKEDGE_SANITIZE)
  add_compile_options(-fsanitize=${SKEDGE_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKEDGE_SANITIZE})
endif()

find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET yaml-0.1 jansson zlib libzstd)
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

set(GENERATED ${PROJECT_BINARY_DIR}/generated)

# Writes generated/KINDs.inc, with a line KIND(name) for each file FOLDER/KIND_name.c.
function(list_by_file_name folder kind)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/${kind}_*.c)
  string(TOUPPER ${kind} macro)
  set(lines "")
  foreach(file ${files})
    string(REGEX REPLACE ".*/${kind}_([^/]*)\\.c$" "${macro}(\\1)\n" line ${file})
    string(APPEND lines ${line})
  endforeach()
  file(GENERATE OUTPUT ${GENERATED}/${kind}s.inc CONTENT "${lines}")
endfunction()
list_by_file_name(src/learn agent)
list_by_file_name(src/cli command)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(skedge_core STATIC ${core_sources})
target_include_directories(skedge_core PUBLIC src include ${GENERATED})
target_link_libraries(skedge_core PUBLIC PkgConfig::LIBRARIES OpenMP::OpenMP_C Threads::Threads m)

# Each part with build steps of its own has a file here.
file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()

if(SKEDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
