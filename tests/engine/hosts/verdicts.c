/* Prints the verdict on each case that it is given the file of. */
#include <stdio.h>
#include <stdlib.h>

#include "case.h"

enum { MOST_BYTES = 1 << 24 };

/* It runs briefly, so nothing is freed. */
static void *allocate(uint64_t size) { return malloc(size ? (size_t)size : 1); }

int main(int count, char **names) {
    static uint8_t bytes[MOST_BYTES];
    for (int index = 1; index < count; index++) {
        FILE *file = fopen(names[index], "rb");
        if (!file) return 1;
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        printf("%d\n", run_case(bytes, size, allocate));
    }
    return 0;
}
