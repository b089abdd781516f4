# The .inc files that the sources include.
set(GENERATED ${PROJECT_BINARY_DIR}/generated)
target_include_directories(skedge_core PUBLIC ${GENERATED})

# KINDs.inc has a line KIND(name) for each file FOLDER/KIND_name.c.
function(list_by_file_name folder kind)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/${kind}_*.c)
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

# NAME.inc has the bytes of `file` as a C initialiser, then `ending`.
function(embed file name ending)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(GENERATE OUTPUT ${GENERATED}/${name}.inc CONTENT "${bytes}${ending}\n")
endfunction()
embed(${PROJECT_SOURCE_DIR}/policies/ranker-general.safetensors ranker-general "")
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.yaml)
foreach(scenario ${scenarios})
  get_filename_component(name ${scenario} NAME)
  embed(${scenario} ${name} 0)
endforeach()

# The key of a sweep's cell covers the sources that results depend on, which change between releases.
file(GLOB_RECURSE result_sources CONFIGURE_DEPENDS src/*.[ch] policies/*.safetensors)
file(GLOB_RECURSE other_sources src/api/* src/cli/* src/report/* src/serve/*)
list(REMOVE_ITEM result_sources ${other_sources})
list(JOIN result_sources "\n" result_source_lines)
file(GENERATE OUTPUT ${GENERATED}/result_sources.txt CONTENT "${result_source_lines}\n")
add_custom_command(OUTPUT ${GENERATED}/source_digest.inc
                   COMMAND ${CMAKE_COMMAND} -DLIST=${GENERATED}/result_sources.txt
                           -DOUTPUT=${GENERATED}/source_digest.inc
                           -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.script
                   DEPENDS ${result_sources} ${GENERATED}/result_sources.txt VERBATIM)
target_sources(skedge_core PRIVATE ${GENERATED}/source_digest.inc)
