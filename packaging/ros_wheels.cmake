# The ROS wheels export include folders that they do not ship, which CMake rejects.
# Pass this file as CMAKE_PROJECT_INCLUDE to build any interface package against them.
function(_clear_missing_includes)
  get_directory_property(targets IMPORTED_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  foreach(target IN LISTS targets)
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
  endforeach()
endfunction()
cmake_language(DEFER CALL _clear_missing_includes)
