find_program(EMULATOR_COMPILER NAMES g++ c++ REQUIRED)
file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/prelude.hpp version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.hpp)

add_library(windrow-emulator MODULE backend.c threads.c)
target_include_directories(windrow-emulator PRIVATE ${PROJECT_SOURCE_DIR}/backends)
target_compile_definitions(windrow-emulator PRIVATE
    EMULATOR_COMPILER="${EMULATOR_COMPILER}" EMULATOR_VERSION="${version}"
    PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(windrow-emulator PRIVATE windrow_fused windrow_host)
