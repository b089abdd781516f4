# Writes generated/ranker-general.inc, the bytes of the shipped policy as a C initialiser.
set(shipped_policy ${PROJECT_SOURCE_DIR}/policies/ranker-general.safetensors)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped_policy})
file(READ ${shipped_policy} shipped_hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," shipped_bytes "${shipped_hex}")
file(GENERATE OUTPUT ${GENERATED}/ranker-general.inc CONTENT "${shipped_bytes}\n")

# Sanitizers keep clang from vectorising the loops that ask for it, which is no fault.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  target_compile_options(skedge_core PRIVATE -Wno-pass-failed)
endif()
