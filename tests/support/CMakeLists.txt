# What the end-to-end tests put on their machines. It is built outside bin/ and lib/, which hold the product.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

cldoctor_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/fake_driver)
add_library(fake_driver MODULE ${sources})
set_target_properties(fake_driver PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 PREFIX "")
add_library(empty_library MODULE empty_library.c)
set_target_properties(empty_library PROPERTIES PREFIX "")

# `opening_client` opens its loader by name. `client` links it, which on Windows would need an import library.
add_executable(opening_client client.c)
target_compile_definitions(opening_client PRIVATE OPENS_LOADER)
set(parts fake_driver empty_library opening_client)
if(NOT WIN32)
  find_library(SYSTEM_LOADER NAMES libOpenCL.so.1 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64
               NO_DEFAULT_PATH REQUIRED)
  add_executable(client client.c)
  set_target_properties(client PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_libraries(client PRIVATE ${SYSTEM_LOADER})
  list(APPEND parts client)
endif()

foreach(part IN LISTS parts)
  target_include_directories(${part} SYSTEM PRIVATE ${OPENCL_HEADERS})
  target_compile_definitions(${part} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_compile_options(${part} PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-O0>)
  target_link_options(${part} PRIVATE $<$<BOOL:${MINGW}>:-static>)
  target_link_libraries(${part} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
add_custom_target(support DEPENDS ${parts})
