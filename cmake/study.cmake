# SHA-256, for the keys of a sweep's cells and for `inspect`.
pkg_check_modules(LIBMD REQUIRED IMPORTED_TARGET libmd)
target_link_libraries(skedge_core PUBLIC PkgConfig::LIBMD)

# A cell's key also covers the sources that results depend on, since they change between releases.
file(GLOB_RECURSE result_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.[ch]
     ${PROJECT_SOURCE_DIR}/src/*.safetensors ${PROJECT_SOURCE_DIR}/policies/*.safetensors)
list(FILTER result_sources EXCLUDE REGEX "/src/(api|cli|report|serve)/[^/]*$")
string(REPLACE ";" "\n" result_source_lines "${result_sources}")
file(GENERATE OUTPUT ${GENERATED}/result_sources.txt CONTENT "${result_source_lines}\n")
add_custom_command(OUTPUT ${GENERATED}/source_digest.inc
                   COMMAND ${CMAKE_COMMAND} -DLIST=${GENERATED}/result_sources.txt
                           -DOUTPUT=${GENERATED}/source_digest.inc
                           -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.script
                   DEPENDS ${result_sources} ${GENERATED}/result_sources.txt VERBATIM)
target_sources(skedge_core PRIVATE ${GENERATED}/source_digest.inc)
