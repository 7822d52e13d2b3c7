# `cmake --install`, and the Debian package that the target `package` builds.
include(GNUInstallDirs)

# The program writes its own schema, man page and completions, from its tables.
set(share ${PROJECT_BINARY_DIR}/share)
file(GLOB_RECURSE lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lessons/*.json)

function(acklab_generate path)
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${share}/${folder})
  add_custom_command(OUTPUT ${share}/${path} COMMAND acklab ${ARGN} > ${share}/${path}
                     DEPENDS acklab ${lessons} COMMENT "Writing ${path}" VERBATIM)
  install(FILES ${share}/${path} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
  set(generated ${generated} ${share}/${path} PARENT_SCOPE)
endfunction()

acklab_generate(acklab/lesson.schema.json schema)
acklab_generate(man/man1/acklab.1 manual)
acklab_generate(bash-completion/completions/acklab completion bash)
acklab_generate(zsh/vendor-completions/_acklab completion zsh)
acklab_generate(fish/vendor_completions.d/acklab.fish completion fish)
add_custom_target(generated ALL DEPENDS ${generated})

install(TARGETS acklab)
install(DIRECTORY lessons assets DESTINATION ${CMAKE_INSTALL_DATADIR}/acklab
        PATTERN install EXCLUDE)
install(FILES assets/install/acklab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/install/acklab.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_CONTACT "The acklab project")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Guided lessons, a sandbox and a fault search on a model of RabbitMQ 3.13, 4.2 and 4.3.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
