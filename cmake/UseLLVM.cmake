# Defines Passport::LLVM from the LLVM that has been found: its headers, the flags that code needs in
# order to share its class layouts, and its libraries.

separate_arguments(PASSPORT_LLVM_FLAGS NATIVE_COMMAND "${LLVM_DEFINITIONS}")
# Some of LLVM's classes have members only where assertions are on.
if(LLVM_ENABLE_ASSERTIONS)
  list(APPEND PASSPORT_LLVM_FLAGS -UNDEBUG)
else()
  list(APPEND PASSPORT_LLVM_FLAGS -DNDEBUG)
endif()
if(NOT LLVM_ENABLE_RTTI)
  list(APPEND PASSPORT_LLVM_FLAGS -fno-rtti)
endif()

if(NOT TARGET Passport::LLVM)
  add_library(Passport::LLVM INTERFACE IMPORTED GLOBAL)
  target_include_directories(Passport::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_compile_options(Passport::LLVM INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${PASSPORT_LLVM_FLAGS}>")
  target_compile_features(Passport::LLVM INTERFACE cxx_std_17)
  if(LLVM_LINK_LLVM_DYLIB)
    target_link_libraries(Passport::LLVM INTERFACE LLVM)
  else()
    # A plugin takes LLVM from its host, as a second copy would register each option again. A
    # program gets the libraries of llc, which may be all that was built.
    llvm_map_components_to_libnames(_passport_libraries
      AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs AllTargetsInfos MIRParser Passes Plugins)
    foreach(_passport_library IN LISTS _passport_libraries)
      target_link_libraries(Passport::LLVM INTERFACE
        "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${_passport_library}>")
    endforeach()
  endif()
endif()
