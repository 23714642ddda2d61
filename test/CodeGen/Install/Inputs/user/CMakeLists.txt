# A project that adopts Passport: an installed one, or else that at PASSPORT_URL.
cmake_minimum_required(VERSION 3.25)
project(User C CXX ASM)

if(PASSPORT_URL)
  include(FetchContent)
  FetchContent_Declare(Passport GIT_REPOSITORY "${PASSPORT_URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(Passport)
else()
  find_package(Passport REQUIRED)
endif()

add_executable(app "${PROGRAM}" empty.s)
target_link_libraries(app PRIVATE m)
passport_advise(app ${ADVICE})
