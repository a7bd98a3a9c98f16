/* The instructions between agents and their members. */
#ifndef IMPEL_GROUPS_H
#define IMPEL_GROUPS_H

#include "core.h"

void impel_broadcast(const impel_frame *frame, const impel_line *line);
void impel_sum(const impel_frame *frame, const impel_line *line);
/* Its value or its position, as the line asks. */
void impel_greatest(const impel_frame *frame, const impel_line *line);
void impel_member_at(const impel_frame *frame, const impel_line *line);

uint64_t impel_draw_scratch_size(const impel_routine *routine, const impel_line *line, int32_t rows);
void impel_draw(const impel_frame *frame, const impel_line *line);

#endif
