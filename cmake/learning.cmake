# The learning benchmark again, with its matrix products done by OpenBLAS.
pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(OPENBLAS_FOUND)
  add_executable(bench_learning_cblas EXCLUDE_FROM_ALL bench/bench_learning.c
                 bench/peers/matrix_cblas.c)
  target_link_libraries(bench_learning_cblas PRIVATE skedge_core PkgConfig::OPENBLAS)
endif()
