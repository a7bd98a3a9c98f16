/* Each instruction runs over a block of rows that fits in the processor's cache. */
#ifndef IMPEL_INTERPRETER_H
#define IMPEL_INTERPRETER_H

#include "core.h"

/* Fails if a column is too short, or is not finite, or if a write finds no room. */
bool impel_run_block(impel_frame *frame);

#endif
