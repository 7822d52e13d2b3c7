# `./dev clients` builds this, and gives what it prints to real compilers.
add_executable(print_code print_code.c)
target_link_libraries(print_code PRIVATE tutor)
