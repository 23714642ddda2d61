cmake_minimum_required(VERSION 3.25)
project(App C ASM)

add_executable(app main.c first.c second.c data.S)
target_compile_options(app PRIVATE -Werror)
target_precompile_headers(app PRIVATE "$<$<COMPILE_LANGUAGE:C>:${PROJECT_SOURCE_DIR}/common.h>")
