# The shared library, its installation, and the C examples.

# The version script keeps back what visibility cannot, such as the resolvers of cloned functions.
file(GLOB api_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/api/*.c)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(skedge_shared SHARED ${api_sources})
add_library(skedge::skedge ALIAS skedge_shared)
target_link_libraries(skedge_shared PRIVATE skedge_core)
target_include_directories(skedge_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_options(skedge_shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(skedge_shared PROPERTIES OUTPUT_NAME skedge LINK_DEPENDS ${exports}
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# skedge.pc finds the prefix from its own place, so it holds wherever it is installed.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${PROJECT_SOURCE_DIR}/cmake/skedge.pc.in skedge.pc @ONLY)
install(TARGETS skedge_shared)
install(FILES ${PROJECT_SOURCE_DIR}/include/skedge.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/skedge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SKEDGE_TESTS)
  file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.c)
  foreach(example ${examples})
    get_filename_component(example_name ${example} NAME_WE)
    add_executable(example_${example_name} ${example})
    target_link_libraries(example_${example_name} PRIVATE skedge_shared)
  endforeach()
endif()
