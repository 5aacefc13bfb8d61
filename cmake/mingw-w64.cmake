# Builds cldoctor.exe on Linux: cmake -B build-windows --toolchain cmake/mingw-w64.cmake
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# GNU's ar and ld take minutes over the many sections of unoptimised C++, where LLVM's take a second.
find_program(MINGW_LLD ld.lld)
find_program(MINGW_LLVM_AR llvm-ar)
if(MINGW_LLD AND MINGW_LLVM_AR)
  set(CMAKE_AR ${MINGW_LLVM_AR} CACHE FILEPATH "Archiver")
  set(CMAKE_RANLIB true CACHE STRING "llvm-ar writes the index itself")
  file(WRITE ${CMAKE_BINARY_DIR}/lld.specs "*linker:\n${MINGW_LLD}\n\n")  # Debian's GCC ignores -fuse-ld
  set(CMAKE_EXE_LINKER_FLAGS_INIT "-specs=\"${CMAKE_BINARY_DIR}/lld.specs\" -fno-use-linker-plugin")
endif()
