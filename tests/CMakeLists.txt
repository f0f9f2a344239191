find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(windrow_test_support STATIC ${support})
target_include_directories(windrow_test_support PUBLIC .)
target_compile_definitions(windrow_test_support PUBLIC WR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(windrow_test_support PUBLIC windrow_core windrow_internal PkgConfig::CMOCKA m)

# Each file is one program. $WINDROW_TEST_BACKEND and $WINDROW_TEST_TRANSFORMS say where it runs.
file(GLOB_RECURSE programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.c)
list(FILTER programs EXCLUDE REGEX "^(checking|cuda|hip)/")
foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE windrow_test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# Runs some of those programs again, on another backend.
function(windrow_test_on backend)
    foreach(name ${ARGN})
        add_test(NAME ${backend}_${name} COMMAND ${name})
        set_tests_properties(${backend}_${name} PROPERTIES ENVIRONMENT WINDROW_TEST_BACKEND=${backend})
    endforeach()
endfunction()

add_subdirectory(checking)
add_subdirectory(planning)

add_executable(bench_reductions bench/reductions.c)
target_link_libraries(bench_reductions PRIVATE windrow_core windrow_internal windrow_warnings)

# Its coroutines switch stacks behind the sanitizers' backs.
if(NOT WINDROW_SANITIZE)
    add_subdirectory(emulator)
    foreach(name test_routes test_spectral test_pressure)
        add_test(NAME emulated_${name} COMMAND ${name})
        set_tests_properties(emulated_${name} PROPERTIES ENVIRONMENT
            "WINDROW_TEST_BACKEND=emulator;WINDROW_TEST_TRANSFORMS=fused;WINDROW_CACHE=${PROJECT_BINARY_DIR}/kernel-cache")
    endforeach()
endif()

if(TARGET windrow_nvrtc)
    add_executable(test_nvrtc cuda/test_nvrtc.c)
    target_link_libraries(test_nvrtc PRIVATE windrow_test_support windrow_nvrtc)
    add_test(NAME test_nvrtc COMMAND test_nvrtc)
    add_executable(test_managed_memory cuda/test_managed_memory.c)
    target_link_libraries(test_managed_memory PRIVATE windrow_test_support)
    add_test(NAME test_managed_memory COMMAND test_managed_memory)
endif()

if(WINDROW_PORTS)
    add_subdirectory(ports)
endif()
