# A wheel's files go to the environment's own folders, as with any other install. The command is then the program
# itself, with no Python in front of it, and finds its libraries in the usual place.
set(CLDOCTOR_PROGRAM_FOLDER bin)
if(SKBUILD)
  set(CLDOCTOR_PROGRAM_FOLDER ${SKBUILD_SCRIPTS_DIR})
  install(CODE "set(CMAKE_INSTALL_PREFIX [[${SKBUILD_DATA_DIR}]])")
endif()
