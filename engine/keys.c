/* The keys of a whole column of text ids. `key_of` in ir/keys.py defines them, and a test holds the two together. */
#include "core.h"
#include "math/scalars.h"

#define FNV_OFFSET UINT64_C(0xCBF29CE484222325)
#define FNV_PRIME UINT64_C(0x100000001B3)
#define WHOLE_LIMIT (INT64_C(1) << 53)

enum { MOST_DIGITS = 16 };

/* -1 unless the text is a number below the limit, written as an integer id would be. */
static int64_t whole_number(const uint8_t *text, int64_t length) {
    if (length == 0 || length > MOST_DIGITS || (text[0] == '0' && length > 1)) return -1;
    int64_t number = 0;
    for (int64_t at = 0; at < length; at++) {
        if (text[at] < '0' || text[at] > '9') return -1;
        number = 10 * number + (text[at] - '0');
    }
    return number < WHOLE_LIMIT ? number : -1;
}

int64_t impel_text_keys(const uint8_t *text, int64_t length, double *keys, int64_t room) {
    int64_t count = 0;
    for (int64_t first = 0, end = 0; first <= length; first = ++end) {
        if (count == room) return -1;
        uint64_t hash = FNV_OFFSET;
        for (; end < length && text[end]; end++) hash = (hash ^ text[end]) * FNV_PRIME;
        int64_t number = whole_number(text + first, end - first);
        keys[count++] = number >= 0 ? (double)number : key_from(hash);
    }
    return count;
}
