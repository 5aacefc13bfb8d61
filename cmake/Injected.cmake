# A library in lib/cldoctor that runs inside other programs. It may need the C library and no other.
# It is optimised in every build, since each OpenCL call of the program passes through it.
function(cldoctor_injected_library target)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cldoctor
                                             UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${OPENCL_HEADERS})
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_compile_options(${target} PRIVATE -O2 -fno-lto -fno-exceptions -fno-rtti -fno-threadsafe-statics
                                           -Wno-deprecated-declarations)  # a loader serves old functions too
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  install(TARGETS ${target} LIBRARY DESTINATION lib/cldoctor)
endfunction()
