# What 'passport bench' measures and reports.
add_library(PassportBench STATIC
  Compiling.cpp
  Experiment.cpp
  Manifest.cpp
  Meters.cpp
  Page.cpp
  Programs.cpp
  Record.cpp
  Summary.cpp
  Tables.cpp
  WorkFolder.cpp
)
target_link_libraries(PassportBench PUBLIC PassportTune)
# It spends its time waiting for other programs.
target_compile_options(PassportBench PRIVATE $<$<CONFIG:Release>:-O1>)
