# The binary writes its own man page and completion, so they always match its options.
set(man_page ${PROJECT_BINARY_DIR}/litmus.1.gz)
set(completion ${PROJECT_BINARY_DIR}/litmus.bash)
add_custom_command(OUTPUT ${man_page} ${completion} DEPENDS litmus
  COMMAND litmus manual man > litmus.1
  COMMAND gzip -9nf litmus.1
  COMMAND litmus manual bash > ${completion})
add_custom_target(manual ALL DEPENDS ${man_page} ${completion})

install(TARGETS litmus)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME litmus)
install(PROGRAMS harness/compile/mesa/unpack.sh TYPE BIN RENAME litmus-unpack-mesa)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# The pages run these tools with --through, by their paths in the checkout.
install(PROGRAMS tests/harness/relax-everything.sh tests/harness/delete-control-barriers.sh
  tests/harness/round-trip-glsl.sh tests/harness/break-uniform-code.sh
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/harness)
install(FILES tests/harness/break-uniform-code.awk DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/harness)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The litmus maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "mesa-vulkan-drivers, ocl-icd-libopencl1, pocl-opencl-icd, spirv-tools, mmdebstrap")
include(CPack)
