file(GLOB sources CONFIGURE_DEPENDS *.c)

# Not windrow_internal: the command line sees only the public header.
add_executable(windrow ${sources})
target_compile_definitions(windrow PRIVATE _GNU_SOURCE)
target_link_libraries(windrow PRIVATE windrow_core windrow_warnings m)
