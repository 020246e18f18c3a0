include(${CMAKE_CURRENT_LIST_DIR}/modcheck-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/modcheck-functions.cmake)
