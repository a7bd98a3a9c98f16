/* Plans and lookaheads: a search over states in order of cost, then of steps. */
#ifndef IMPEL_SEARCH_H
#define IMPEL_SEARCH_H

#include "../frame.h"

/* One for each of the routine's searches. Gives NULL while the arena only measures. */
struct searcher *impel_lay_out_searchers(arena *memory, const impel_routine *routine, frame_room room, int32_t vectors);

/* A SEARCH, for each agent of the block whose mask holds. */
void impel_search_block(const impel_frame *frame, const impel_line *line);

/* A FOUND. */
void impel_read_findings(const impel_frame *frame, const impel_line *line);

#endif
