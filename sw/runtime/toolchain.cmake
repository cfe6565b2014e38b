# Builds a CMake project for Trefoil: cmake -B build --toolchain PREFIX/lib/trefoil/toolchain.cmake
get_filename_component(TREFOIL "${CMAKE_CURRENT_LIST_DIR}/../../bin/trefoil" ABSOLUTE)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_C_COMPILER "${TREFOIL}" cc)
set(CMAKE_CXX_COMPILER "${TREFOIL}" c++)
set(CMAKE_ASM_COMPILER "${TREFOIL}" cc)
set(CMAKE_CROSSCOMPILING_EMULATOR "${TREFOIL}" run)

# CMake might pick an archiver that is too old to read the objects, which are LLVM bitcode.
foreach(TREFOIL_LANGUAGE C CXX)
  set(CMAKE_${TREFOIL_LANGUAGE}_ARCHIVE_CREATE "\"${TREFOIL}\" ar qc <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${TREFOIL_LANGUAGE}_ARCHIVE_APPEND "\"${TREFOIL}\" ar q <TARGET> <LINK_FLAGS> <OBJECTS>")
  set(CMAKE_${TREFOIL_LANGUAGE}_ARCHIVE_FINISH "\"${TREFOIL}\" ranlib <TARGET>")
endforeach()

# The host's libraries are of no use to the core.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
