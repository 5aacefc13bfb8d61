cldoctor_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
cldoctor_injected_library(cldoctor_audit ${sources})
set_target_properties(cldoctor_audit PROPERTIES OUTPUT_NAME cldoctor-watch)
# The unwind tables let an exception of a driver's or of a callback's pass through.
target_compile_options(cldoctor_audit PRIVATE -fno-sanitize=all -fasynchronous-unwind-tables -ftls-model=initial-exec)
target_link_options(cldoctor_audit PRIVATE -fno-sanitize=all)
target_link_libraries(cldoctor_audit PRIVATE ${CMAKE_DL_LIBS})
