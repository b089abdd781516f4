# bench/bench_NAME.c becomes the program bench_NAME. They are built with the tests, to keep compiling.
if(SKEDGE_TESTS)
  file(GLOB benchmarks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/bench_*.c)
  foreach(source ${benchmarks})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE skedge_core)
  endforeach()
endif()
