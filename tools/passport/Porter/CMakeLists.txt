if(NOT PASSPORT_CLANG_INCLUDE OR NOT PASSPORT_CLANG_LIBRARY)
  message(FATAL_ERROR "'passport port' needs clang's headers and libclang-cpp beside LLVM's. "
                      "Install them, or configure with -DPASSPORT_BUILD_PORTER=OFF.")
endif()

add_executable(passport-port
  FilePort.cpp
  Plan/Binding.cpp
  Plan/Declaration.cpp
  Plan/PortPlan.cpp
  Plan/Refusals.cpp
  PortCommand.cpp
  Prove/Harness.cpp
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
  Read/Source.cpp
  Survey.cpp
  Tree/Callers.cpp
  Tree/Headers.cpp
  Tree/Registry.cpp
  Tree/TestTwins.cpp
  Tree/Transaction.cpp
  Tree/Tree.cpp
  Write/ChangeSet.cpp
  Write/DeclaredStyle.cpp
  Write/Draft.cpp
  Write/ImplClass.cpp
  Write/Renames.cpp
  Write/Rendering.cpp
  Write/RunMethods.cpp
  Write/Sites.cpp
  Write/UpstreamStyle.cpp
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
