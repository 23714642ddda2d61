# Finds the LLVM to build for. Passport knows those releases that have a folder in Compat.

# find_package would pass over an LLVM_DIR that has none, and take the system's in silence.
if(LLVM_DIR)
  get_filename_component(LLVM_DIR "${LLVM_DIR}" ABSOLUTE)
  if(NOT EXISTS "${LLVM_DIR}/LLVMConfig.cmake")
    message(FATAL_ERROR "LLVM_DIR is ${LLVM_DIR}, which has no LLVMConfig.cmake. "
                        "It is lib/cmake/llvm in LLVM's build folder or prefix.")
  endif()
endif()

file(GLOB releases RELATIVE "${PROJECT_SOURCE_DIR}/lib/CodeGen/Compat"
  "${PROJECT_SOURCE_DIR}/lib/CodeGen/Compat/LLVM[0-9]*")
list(TRANSFORM releases REPLACE LLVM "")
list(TRANSFORM releases PREPEND /usr/lib/llvm- OUTPUT_VARIABLE packaged)
find_package(LLVM REQUIRED CONFIG HINTS ${packaged})
if(NOT LLVM_VERSION_MAJOR IN_LIST releases)
  list(JOIN releases " and " known)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} is ${LLVM_PACKAGE_VERSION}, and Passport knows ${known}. "
                      "Set LLVM_DIR to one of those, or see docs/releases.md to add another.")
endif()
message(STATUS "Passport is for LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")

# Idle rules and kept results rest on a reading of each pass. Anywhere but in a distribution's
# package of a release that was checked, the pass may have been edited.
file(STRINGS "${PROJECT_SOURCE_DIR}/lib/CodeGen/Compat/LLVM${LLVM_VERSION_MAJOR}/Packages.txt" checked)
set(is_checked OFF)
if(LLVM_PACKAGE_VERSION IN_LIST checked AND NOT LLVM_BUILD_BINARY_DIR
   AND (LLVM_INSTALL_PREFIX IN_LIST packaged OR EXISTS "${LLVM_INSTALL_PREFIX}/conda-meta"))
  set(is_checked ON)
endif()
if(NOT DEFINED PASSPORT_SHORTCUTS)
  set(PASSPORT_SHORTCUTS ${is_checked})
endif()
