# Writes generated/NAME.yaml.inc, the bytes of each scenarios/NAME.yaml as a C initialiser.
file(GLOB scenario_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenario_files})
foreach(scenario_file ${scenario_files})
  get_filename_component(scenario_name ${scenario_file} NAME)
  file(READ ${scenario_file} scenario_hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," scenario_bytes "${scenario_hex}")
  file(GENERATE OUTPUT ${GENERATED}/${scenario_name}.inc CONTENT "${scenario_bytes}0\n")
endforeach()

pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
target_link_libraries(skedge_core PUBLIC PkgConfig::EXPAT)
