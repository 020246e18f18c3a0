# `cmake --install`, and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program finds its helpers beside itself, so the one on PATH is a link.
set(programs lib/modcheck)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/modcheck)
set_target_properties(modcheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_executable(modcheck::modcheck ALIAS modcheck)
install(TARGETS modcheck modcheck_api EXPORT modcheck RUNTIME DESTINATION ${programs})
install(TARGETS modcheck-worker modcheck-fuzzer RUNTIME DESTINATION ${programs})
install(TARGETS modcheck-clang LIBRARY DESTINATION ${programs})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/link)
file(CREATE_LINK ../${programs}/modcheck ${CMAKE_CURRENT_BINARY_DIR}/link/modcheck SYMBOLIC)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/link/ DESTINATION bin)

install(DIRECTORY api/include/ DESTINATION include)
install(EXPORT modcheck NAMESPACE modcheck:: FILE modcheck-targets.cmake DESTINATION ${package})
write_basic_package_version_file(modcheck-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/modcheck-config.cmake api/modcheck-functions.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/modcheck-config-version.cmake DESTINATION ${package})

add_custom_command(TARGET modcheck POST_BUILD
  COMMAND modcheck completions bash > modcheck.bash
  COMMAND modcheck completions fish > modcheck.fish)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modcheck.bash
        DESTINATION share/bash-completion/completions RENAME modcheck)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modcheck.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY templates DESTINATION share/modcheck USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../docs DESTINATION share/doc/modcheck USE_SOURCE_PERMISSIONS)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/modcheck)

# Libraries are found by dpkg-shlibdeps. These are the tools that it runs, and the C++ library,
# whose version it gets wrong if GCC is from outside the distribution.
string(REGEX MATCH "^[0-9]+" llvm ${llvm_version})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, lld-${llvm}, llvm-${llvm}, libclang-rt-${llvm}-dev, \
mlir-${llvm}-tools, g++, glslang-tools, libvulkan1, ocl-icd-libopencl1, libstdc++6 (>= 16)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers, pocl-opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-numpy)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "the modcheck project")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
include(CPack)
