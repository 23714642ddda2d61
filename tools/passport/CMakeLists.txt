find_package(absl REQUIRED)

add_executable(passport
  Check.cpp
  Diff.cpp
  Llc.cpp
  Main.cpp
  Parting.cpp
  Pipeline.cpp
  Reduce.cpp
  Status.cpp
  "${PROJECT_SOURCE_DIR}/lib/CodeGen/Support/Diagnostics.cpp"
)
target_include_directories(passport PRIVATE "${PROJECT_SOURCE_DIR}/lib/CodeGen")
target_compile_definitions(passport PRIVATE
  PASSPORT_VERSION="${PROJECT_VERSION}"
  PASSPORT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(passport PRIVATE Passport::LLVM absl::btree absl::str_format)
# It runs llc with the plugin, and does not link it.
add_dependencies(passport Passport)
