/* Brings the block's agents from their last decision up to this one's time. */
#ifndef IMPEL_CLOCK_H
#define IMPEL_CLOCK_H

#include "../core.h"

bool impel_advance_clock(const impel_frame *frame);

#endif
