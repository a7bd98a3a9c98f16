#include "interface.h"

#include "core.h"

int32_t impel_interface(void) { return IMPEL_FINGERPRINT; }
