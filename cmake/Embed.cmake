# Writes a file of models/ as a list of bytes, in the current binary folder.
function(passport_embed name output)
  set(path "${PROJECT_SOURCE_DIR}/models/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT "${output}" CONTENT "${bytes}\n")
endfunction()
