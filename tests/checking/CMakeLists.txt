add_library(windrow-checking MODULE backend.c ${PROJECT_SOURCE_DIR}/core/base/log.c)
target_include_directories(windrow-checking PRIVATE ${PROJECT_SOURCE_DIR}/backends)
target_link_libraries(windrow-checking PRIVATE windrow_internal windrow_warnings windrow_host)

add_executable(test_checking test_checking.c)
target_link_libraries(test_checking PRIVATE windrow_test_support)
add_test(NAME test_checking COMMAND test_checking)
windrow_test_on(checking test_backend test_spectral test_flow test_sgs)
