cmake_minimum_required(VERSION 3.22)
project(Derate LANGUAGES C)

find_package(Windrow 0.1 REQUIRED)
add_executable(derate derate.c)
target_link_libraries(derate PRIVATE Windrow::windrow)
