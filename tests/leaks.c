/* LeakSanitizer's hooks. They pass over what two of the system's libraries never free. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the sanitizer's */
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus\nleak:libfontconfig\n";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
