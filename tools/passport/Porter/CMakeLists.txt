if(NOT TARGET Passport::Clang)
  message(FATAL_ERROR "'passport port' needs an installed clang's headers and libclang-cpp, as in "
                      "Debian's libclang-22-dev and libclang-cpp22-dev. Install them, name their prefix "
                      "with -DPASSPORT_CLANG_PREFIX, or configure with -DPASSPORT_BUILD_PORTER=OFF.")
endif()

# A backend's port brings these with it.
file(GLOB patches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/llvm-patches/23*.patch")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches})
set(rows "")
foreach(patch IN LISTS patches)
  cmake_path(GET patch FILENAME name)
  file(READ "${patch}" text)
  string(APPEND rows "{\"${name}\", R\"patch(${text})patch\"},\n")
endforeach()
file(CONFIGURE OUTPUT CommonPatches.inc CONTENT "@rows@" @ONLY)

# It stands on clang's LLVM, which need not be the one that it ports for, and so links nothing that
# was compiled for that one.
set(support Diagnostics Files JSON OptionTable OutputFile)
list(TRANSFORM support REPLACE .+ "${PROJECT_SOURCE_DIR}/lib/Support/\\0.cpp")
add_executable(passport-port
  ${floor}
  ${support}
  ../Diff/RunLines.cpp
  BackendPort.cpp
  FilePort.cpp
  Plan/Binding.cpp
  Plan/Declaration.cpp
  Plan/PortPlan.cpp
  Plan/Refusals.cpp
  PortCommand.cpp
  Prove/BackendLlc.cpp
  Prove/BackendProof.cpp
  Prove/Harness.cpp
  Prove/LLVMBuild.cpp
  Prove/Proof.cpp
  Read/Analyses.cpp
  Read/CarriedState.cpp
  Read/Constructors.cpp
  Read/Effects.cpp
  Read/Frontend.cpp
  Read/HiddenCode.cpp
  Read/HookEffects.cpp
  Read/Inputs.cpp
  Read/LegacyPass.cpp
  Read/LexedText.cpp
  Read/Members.cpp
  Read/PassConfig.cpp
  Read/Source.cpp
  Survey.cpp
  Tree/Backend.cpp
  Tree/BackendTests.cpp
  Tree/Callers.cpp
  Tree/CommonPatches.cpp
  Tree/Export.cpp
  Tree/Headers.cpp
  Tree/MoveClasses.cpp
  Tree/Registry.cpp
  Tree/SharedClasses.cpp
  Tree/TestTwins.cpp
  Tree/Transaction.cpp
  Tree/Tree.cpp
  Write/Builder.cpp
  Write/ChangeSet.cpp
  Write/DeclaredStyle.cpp
  Write/Draft.cpp
  Write/Hooks.cpp
  Write/ImplClass.cpp
  Write/MendBuilder.cpp
  Write/MendTwin.cpp
  Write/PassCalls.cpp
  Write/Preparations.cpp
  Write/Renames.cpp
  Write/Rendering.cpp
  Write/Roles.cpp
  Write/RunMethods.cpp
  Write/Sites.cpp
  Write/Twins.cpp
  Write/UpstreamStyle.cpp
)
target_include_directories(passport-port PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}"
  "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib" "${PROJECT_SOURCE_DIR}/lib/CodeGen")
target_link_libraries(passport-port PRIVATE Passport::Clang ${abseil})
list(JOIN LLVM_INCLUDE_DIRS ":" includes)
list(JOIN PASSPORT_LLVM_FLAGS " " flags)
target_compile_definitions(passport-port PRIVATE ${definitions}
  PASSPORT_CLANG="${PASSPORT_CLANG_PREFIX}/bin/clang++"
  PASSPORT_LLVM_INCLUDES="${includes}"
  PASSPORT_LLVM_FLAGS="${flags}")
# Its time goes to clang's parser.
target_compile_options(passport-port PRIVATE $<$<CONFIG:Release>:-O0>)
target_precompile_headers(passport-port PRIVATE
  <absl/strings/substitute.h>
  <clang/AST/ASTContext.h>
  <clang/AST/ExprCXX.h>
  <clang/Basic/SourceManager.h>
  <llvm/ADT/StringExtras.h>
  <llvm/Support/JSON.h>)
add_dependencies(passport passport-port)
