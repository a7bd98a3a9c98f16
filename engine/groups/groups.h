/* The instructions between agents and their members. */
#ifndef IMPEL_GROUPS_H
#define IMPEL_GROUPS_H

#include "../core.h"

void impel_broadcast(const impel_frame *frame, const impel_line *line);
/* A SUM, a GREATEST or its position. */
void impel_reduce(const impel_frame *frame, const impel_line *line);
/* Each row takes the value at its position among its agent's rows of `domain`, or 0. */
void impel_gather(const impel_frame *frame, const impel_line *line, const double *values, int32_t domain,
                  const double *positions);
/* An INDEX. */
void impel_number_rows(const impel_frame *frame, const impel_line *line);
void impel_find(const impel_frame *frame, const impel_line *line);

uint64_t impel_draw_scratch_size(const impel_routine *routine, const impel_line *line, int32_t rows);
void impel_draw(const impel_frame *frame, const impel_line *line);

#endif
