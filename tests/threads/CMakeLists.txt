if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(Threads REQUIRED)
mien_add_tests(Threads::Threads)
