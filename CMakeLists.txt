cmake_minimum_required(VERSION 3.20)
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
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Sanitizers keep it from vectorising the loops that ask for it, which is no fault.
  add_compile_options(-Wno-pass-failed)
endif()
if(SKEDGE_WERROR)
  add_compile_options(-Werror)
endif()
if(SKEDGE_SANITIZE)
  add_compile_options(-fsanitize=${SKEDGE_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKEDGE_SANITIZE})
endif()
if(SKEDGE_SANITIZE MATCHES thread)
  # The loader would run the code that picks a clone before the sanitizer has started.
  add_compile_definitions(SKEDGE_NO_CLONES)
endif()

include(GNUInstallDirs)
include(cmake/core.cmake)
include(cmake/generated.cmake)
include(cmake/command.cmake)
include(cmake/library.cmake)
include(cmake/python.cmake)
include(cmake/fuzz.cmake)
include(cmake/bench.cmake)

if(SKEDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
