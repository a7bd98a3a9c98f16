/* What a compiler may call by itself, for a build that links no C library. */
#include <stddef.h>

#if defined(IMPEL_STANDALONE)
void *memset(void *target, int byte, size_t size) {
    for (size_t at = 0; at < size; at++) ((unsigned char *)target)[at] = (unsigned char)byte;
    return target;
}

void *memcpy(void *__restrict target, const void *__restrict source, size_t size) {
    for (size_t at = 0; at < size; at++) ((unsigned char *)target)[at] = ((const unsigned char *)source)[at];
    return target;
}
#endif
