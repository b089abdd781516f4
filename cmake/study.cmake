# SHA-256, for the keys of a sweep's cells and for `inspect`.
pkg_check_modules(LIBMD REQUIRED IMPORTED_TARGET libmd)
target_link_libraries(skedge_core PUBLIC PkgConfig::LIBMD)
