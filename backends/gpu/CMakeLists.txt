# The fused route's host side, with the headers that its kernels include at run time.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fused/*.cuh)
file(GLOB formulas CONFIGURE_DEPENDS RELATIVE ${core}
    ${core}/*/*_terms.h ${core}/models/*/*_terms.h ${core}/flow/*_formulas.h)
list(APPEND templates fused/call.h)
list(APPEND formulas terms.h base/interpolation.h base/real.h
    spectral/layout.h spectral/pass.h spectral/scheme_formulas.h spectral/stripes.h
    spectral/term.h)
set(names ${templates} ${formulas})
list(TRANSFORM templates PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM formulas PREPEND ${core}/)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake)
add_custom_command(OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} "-DNAMES=${names}" "-DFILES=${templates};${formulas}"
            -DHEADER=fused/runtime.h -DTYPE=wr_embedded -DFUNCTION=wr_embedded_headers
            -DOUTPUT=embedded.c -P ${embed}
    DEPENDS ${templates} ${formulas} ${embed} VERBATIM)

add_library(windrow_fused STATIC
    fused/ahead.c fused/cache.c fused/kernel.c fused/overrides.c fused/plan_cost.c
    fused/plan_grid.c fused/plan_kernel.c fused/route.c fused/source.c fused/tuner.c embedded.c
    ${core}/base/log.c)
target_include_directories(windrow_fused PUBLIC .)
target_link_libraries(windrow_fused
    PUBLIC windrow_internal PRIVATE windrow_warnings OpenMP::OpenMP_C m)
