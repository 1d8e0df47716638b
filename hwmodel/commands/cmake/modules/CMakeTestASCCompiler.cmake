# find_package(ASC) has built hwmodel's library, which is test enough.
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
