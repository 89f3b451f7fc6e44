if(NOT TARGET mien-builtin)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
find_package(OpenMP REQUIRED COMPONENTS C)

add_executable(mien-bench main.c check.c measure.c methods.c report.c scaling.c subject.c util.c workloads.c)
target_compile_definitions(mien-bench PRIVATE _GNU_SOURCE)
target_link_libraries(mien-bench PRIVATE mien-builtin PkgConfig::OPENBLAS OpenMP::OpenMP_C)

# The baselines are compiled for each instruction set that mien has a kernel for.
function(add_baselines name)
  add_library(mien-baselines-${name} OBJECT baselines.c)
  target_compile_definitions(mien-baselines-${name} PRIVATE BASELINES=baselines_${name})
  target_compile_options(mien-baselines-${name} PRIVATE -O3 -ffp-contract=fast -fno-math-errno -Wno-psabi ${ARGN})
  target_link_libraries(mien-baselines-${name} PRIVATE mien)
  target_link_libraries(mien-bench PRIVATE mien-baselines-${name})
endfunction()

add_baselines(plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_baselines(avx2 -march=x86-64-v3)
  add_baselines(avx512 -march=x86-64-v4 -mprefer-vector-width=512)
endif()

if(MIEN_TESTS)
  # This checks every method's output, and no speed.
  add_test(NAME bench-cpu COMMAND mien-bench builtin:head --quick --scaling --json)
endif()
