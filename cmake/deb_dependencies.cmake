# Run by CPack. The package depends only on what the executable and the library need. CPack's own
# search would add the needs of every plugin, and then it could not be installed without a GPU.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()
set(scratch ${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/dependencies)
file(WRITE ${scratch}/debian/control "") # dpkg-shlibdeps insists on one
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${CPACK_WINDROW_PROGRAM}
    WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
