pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC skedge_core PkgConfig::CMOCKA)

# Under an emulator, the programs that tests start are scripts that go through it too.
set(program_folder ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(program_folder ${PROJECT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program skedge testbed example_own_policy)
    file(GENERATE OUTPUT ${program_folder}/${program}
         CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${program}>' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}" PROGRAM_DIR="${program_folder}")

# tests/FOLDER/test_NAME.c becomes the test FOLDER_NAME.
file(GLOB tests CONFIGURE_DEPENDS */test_*.c)
foreach(source ${tests})
  string(REGEX REPLACE ".*/([^/]*)/test_([^/]*)\\.c$" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  file(STRINGS ${source} runs_command REGEX "support/command.h")
  if(runs_command)
    add_dependencies(${name} skedge)
  endif()
  if(name MATCHES ^serve_)
    add_dependencies(${name} skedge testbed)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endforeach()
add_dependencies(api_api example_own_policy)
if(SKEDGE_SANITIZE OR CMAKE_CROSSCOMPILING)
  target_compile_definitions(api_api PRIVATE PLAIN_CC_CANNOT_LINK)
endif()
