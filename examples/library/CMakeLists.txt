cmake_minimum_required(VERSION 3.16)
project(squares LANGUAGES CXX)

find_package(cldoctor REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(squares squares.cpp)
target_link_libraries(squares PRIVATE cldoctor::cldoctor OpenCL::OpenCL)
