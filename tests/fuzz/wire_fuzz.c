#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    fuzz_command("wire", fuzz_file("script.json", data, size_bytes));
    return 0;
}
