# libcsv has no pkg-config file.
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv is missing (libcsv-dev on Debian)")
endif()
target_link_libraries(skedge_core PUBLIC ${CSV_LIBRARY})
