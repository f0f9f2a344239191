file(GLOB sources CONFIGURE_DEPENDS *.c)

# The input files of cases/, without whatever a run has left there, are the templates of `new`.
set(cases ${PROJECT_SOURCE_DIR}/cases)
set(inputs lesgo.conf lbc_scal.dat input*/* input*/*/*)
list(TRANSFORM inputs PREPEND ${cases}/*/ OUTPUT_VARIABLE own)
list(TRANSFORM inputs PREPEND ${cases}/*/precursor/ OUTPUT_VARIABLE precursors)
file(GLOB names CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${cases} ${own} ${precursors})
list(TRANSFORM names PREPEND ${cases}/ OUTPUT_VARIABLE files)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake)
add_custom_command(OUTPUT templates.c
    COMMAND ${CMAKE_COMMAND} "-DNAMES=${names}" "-DFILES=${files}"
            -DHEADER=${CMAKE_CURRENT_SOURCE_DIR}/new_case.h -DTYPE=template_files
            -DFUNCTION=embedded_templates -DOUTPUT=templates.c -P ${embed}
    DEPENDS ${files} ${embed} VERBATIM)

# Not windrow_internal: the command line sees only the public header.
add_executable(windrow ${sources} templates.c)
target_compile_definitions(windrow PRIVATE _GNU_SOURCE)
target_link_libraries(windrow PRIVATE windrow_core windrow_warnings m)
