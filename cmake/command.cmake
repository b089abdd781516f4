# The command, and what is installed with it.
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(LIBEVENT QUIET IMPORTED_TARGET libevent_core libevent_extra)
if(NOT LIBEVENT_FOUND)
  if(SKEDGE_TESTS OR SKBUILD)
    message(FATAL_ERROR "libevent is missing (libevent-dev on Debian)")
  endif()
  message(WARNING "libevent is missing (libevent-dev on Debian), so only the library can be built")
  return()
endif()

add_executable(skedge ${command_sources})
target_link_libraries(skedge PRIVATE skedge_core PkgConfig::POPT PkgConfig::LIBEVENT)
install(TARGETS skedge)
install(DIRECTORY deploy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/skedge/deploy)

# The program writes its own man page and completion script.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET skedge POST_BUILD BYPRODUCTS skedge.1 skedge.bash
                     COMMAND skedge manual > skedge.1
                     COMMAND skedge completion > skedge.bash)
  install(FILES ${PROJECT_BINARY_DIR}/skedge.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/skedge.bash RENAME skedge
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
