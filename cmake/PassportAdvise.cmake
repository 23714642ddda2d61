# passport_advise(<target> [MODEL <file>] [TUNING <file>] [NO_MODEL] [NEW_PM])
#
# Compiles and links a target with the release advisor. docs/install.md has the details.

include_guard(GLOBAL)

# Gives the path of a copy that is named after its contents. So a change to the file changes the
# commands, which every build tool and compiler cache notices.
function(_passport_stamp file out)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  if(NOT EXISTS "${file}" OR IS_DIRECTORY "${file}")
    message(FATAL_ERROR "passport_advise: '${file}' is not a file")
  endif()
  file(SHA1 "${file}" hash)
  cmake_path(GET file FILENAME name)
  set(copy "${CMAKE_BINARY_DIR}/passport-inputs/${hash}/${name}")
  # This also has CMake run again when the file changes.
  configure_file("${file}" "${copy}" COPYONLY)
  set(${out} "${copy}" PARENT_SCOPE)
endfunction()

function(_passport_check_compilers)
  get_target_property(wanted Passport::Passport PASSPORT_LLVM_VERSION)
  foreach(language C CXX)
    set(found "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_LOADED AND NOT found STREQUAL "Clang ${wanted}")
      message(FATAL_ERROR "passport_advise: the ${language} compiler is ${found}, and this "
                          "Passport loads into Clang ${wanted}; set CMAKE_${language}_COMPILER")
    endif()
  endforeach()
endfunction()

function(passport_advise target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_MODEL;NEW_PM" "MODEL;TUNING" "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR (arg_MODEL AND arg_NO_MODEL))
    message(FATAL_ERROR "usage: passport_advise(<target> [MODEL <file> | NO_MODEL] "
                        "[TUNING <file>] [NEW_PM])")
  endif()
  _passport_check_compilers()

  set(options "")
  if(NOT arg_NO_MODEL)
    list(APPEND options -regalloc-enable-advisor=release)
  endif()
  if(DEFINED arg_MODEL)
    _passport_stamp("${arg_MODEL}" copy)
    list(APPEND options "-regalloc-model=${copy}")
  endif()
  if(DEFINED arg_TUNING)
    _passport_stamp("${arg_TUNING}" copy)
    list(APPEND options "-passport-tuning=${copy}")
  endif()
  if(arg_NEW_PM)
    list(APPEND options -passport-new-pm)
  endif()

  set(plugin "$<TARGET_FILE:Passport::Passport>")
  set(compiling "SHELL:\"-fpass-plugin=${plugin}\"")
  set(linking "SHELL:-fuse-ld=lld -Xlinker -mllvm -Xlinker \"-load=${plugin}\"")
  foreach(option IN LISTS options)
    string(APPEND compiling " -mllvm \"${option}\"")
    string(APPEND linking " -Xlinker -mllvm -Xlinker \"${option}\"")
  endforeach()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${compiling}>")
  target_link_options(${target} PRIVATE "${linking}")
  add_dependencies(${target} Passport::Passport)
endfunction()
