# The extension module. A wheel installs the component `python`; otherwise the package is put
# together in python/skedge of the build folder, for the tests and benchmarks.
option(SKEDGE_PYTHON "Build the Python package" OFF)
if(NOT SKEDGE_PYTHON)
  return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

set(package ${PROJECT_BINARY_DIR}/python/skedge)
file(GLOB native_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/native/*.c)
add_library(skedge_python MODULE ${native_sources})
target_include_directories(skedge_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(skedge_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(skedge_python PRIVATE skedge_core)
target_link_options(skedge_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(skedge_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS skedge_python DESTINATION skedge COMPONENT python)
  install(TARGETS skedge DESTINATION skedge/bin COMPONENT python)
  install(FILES ${PROJECT_SOURCE_DIR}/python/_skedge_command.py DESTINATION . COMPONENT python)
else()
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/skedge
       ${PROJECT_SOURCE_DIR}/python/skedge/*.py)
  file(MAKE_DIRECTORY ${package})
  foreach(module ${modules})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/skedge/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
