# What is installed beside the program and its libraries, and how CPack packs it all.
# The documents lie as in the sources, so that their links hold.
install(FILES LICENSE README.md DESTINATION share/doc/cldoctor)
install(FILES packaging/third-party-licenses.md DESTINATION share/doc/cldoctor/packaging)
install(DIRECTORY docs examples DESTINATION share/doc/cldoctor PATTERN "*.py" EXCLUDE PATTERN __pycache__ EXCLUDE)

if(NOT WIN32)
  install(FILES LICENSE DESTINATION share/doc/cldoctor RENAME copyright)  # where Debian looks
  install(FILES packaging/completions/cldoctor.bash DESTINATION share/bash-completion/completions RENAME cldoctor)
  install(FILES packaging/completions/cldoctor.fish DESTINATION share/fish/vendor_completions.d)
  # Debian's zsh reads only the second below /usr.
  install(FILES packaging/completions/_cldoctor DESTINATION share/zsh/site-functions)
  install(FILES packaging/completions/_cldoctor DESTINATION share/zsh/vendor-completions)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man DESTINATION share OPTIONAL)
endif()

set(CPACK_PACKAGE_CONTACT "The cldoctor contributors")
set(CPACK_PACKAGE_VENDOR "The cldoctor contributors")
set(CPACK_PACKAGE_DESCRIPTION "Tries each OpenCL driver in a child process, names the first thing that is broken,
proves a cure before it offers it, and can take the cure back.")
string(TOLOWER "${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
if(NOT CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
