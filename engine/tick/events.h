/* What has happened to the block's agents since their last decision. */
#ifndef IMPEL_EVENTS_H
#define IMPEL_EVENTS_H

#include "../core.h"

bool impel_handle_events(const impel_frame *frame);
bool impel_take_reports(const impel_frame *frame);

#endif
