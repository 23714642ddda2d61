cmake_minimum_required(VERSION 3.25)
project(KeepLoopValues LANGUAGES C CXX)

if(NOT TARGET Passport::Passport)
  find_package(Passport REQUIRED)
endif()

add_library(KeepLoopValues MODULE KeepLoopValues.cpp)
target_link_libraries(KeepLoopValues PRIVATE Passport::Passport)
