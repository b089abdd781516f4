# The benchmarks. They are built with the tests, to keep compiling.
if(NOT SKEDGE_TESTS)
  return()
endif()

# bench/bench_NAME.c becomes the program bench_NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/bench_*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE skedge_core)
endforeach()

# The learning benchmark again, with its matrix products done by OpenBLAS.
pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(OPENBLAS_FOUND)
  add_executable(bench_learning_cblas EXCLUDE_FROM_ALL bench/bench_learning.c
                 bench/peers/matrix_cblas.c)
  target_link_libraries(bench_learning_cblas PRIVATE skedge_core PkgConfig::OPENBLAS)
endif()

# Backends that really queue, and an open-loop load; the tests and `make demo-live` use it too.
file(GLOB testbed_sources CONFIGURE_DEPENDS bench/testbed/*.c)
add_executable(testbed ${testbed_sources})
target_link_libraries(testbed PRIVATE skedge_core PkgConfig::LIBEVENT)
