cmake_minimum_required(VERSION 3.25)
project(PassportJIT LANGUAGES C CXX)

if(NOT TARGET Passport::Passport)
  find_package(Passport REQUIRED)
endif()

add_executable(passport-jit JIT.cpp)
target_link_libraries(passport-jit PRIVATE Passport::Passport)
