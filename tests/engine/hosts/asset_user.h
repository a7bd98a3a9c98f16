/* Does with an asset what a host would: it reads every name, and runs a tick through every position. */
#ifndef IMPEL_ASSET_USER_H
#define IMPEL_ASSET_USER_H

#include "case.h"

/* Of one that `impel_check_asset` has found sound. What it gives keeps the reads from being optimised away. */
double use_asset(const impel_asset_header *asset, allocator allocate);

#endif
