cmake_minimum_required(VERSION 3.25)
project(Tuned C)

# Two modules that spill, each of which is a program by itself.
add_library(parts OBJECT "${PROGRAMS}/stb_sprintf.c")
target_compile_definitions(parts PRIVATE main=unusedMain)
add_executable(app "${PROGRAMS}/stb_dxt.c")
target_link_libraries(app PRIVATE parts m)
set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)
