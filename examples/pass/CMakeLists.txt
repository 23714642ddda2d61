cmake_minimum_required(VERSION 3.25)
project(AlignHotLoops LANGUAGES C CXX)

if(NOT TARGET Passport::Passport)
  find_package(Passport REQUIRED)
endif()

add_library(AlignHotLoops MODULE AlignHotLoops.cpp)
target_link_libraries(AlignHotLoops PRIVATE Passport::Passport)
