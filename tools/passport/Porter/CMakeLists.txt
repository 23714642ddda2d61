if(NOT PASSPORT_CLANG_INCLUDE OR NOT PASSPORT_CLANG_LIBRARY)
  message(FATAL_ERROR "'passport port' needs clang's headers and libclang-cpp beside LLVM's. "
                      "Install them, or configure with -DPASSPORT_BUILD_PORTER=OFF.")
endif()

add_executable(passport-port
  Analysis.cpp
  Binding.cpp
  Callers.cpp
  CarriedState.cpp
  Constructors.cpp
  CurrentFunction.cpp
  DeclaredStyle.cpp
  Edits.cpp
  FilePort.cpp
  FolderSurvey.cpp
  Frontend.cpp
  Harness.cpp
  HeaderClass.cpp
  HiddenCode.cpp
  ImplClass.cpp
  Inputs.cpp
  LegacyPass.cpp
  ModuleHooks.cpp
  PassRegistryFile.cpp
  PortCommand.cpp
  PortPlan.cpp
  Proof.cpp
  Renames.cpp
  Repository.cpp
  Resets.cpp
  RunMethods.cpp
  SkipGuard.cpp
  Source.cpp
  TestTwins.cpp
  TextFile.cpp
  Transaction.cpp
  Tree.cpp
  UpstreamStyle.cpp
  Usage.cpp
)
target_include_directories(passport-port SYSTEM PRIVATE "${PASSPORT_CLANG_INCLUDE}")
target_link_libraries(passport-port PRIVATE PassportTool absl::strings "${PASSPORT_CLANG_LIBRARY}")
target_compile_definitions(passport-port PRIVATE PASSPORT_LLVM_INCLUDE="${LLVM_INCLUDE_DIR}")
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
