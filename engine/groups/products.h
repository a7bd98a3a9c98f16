/* Domains with a row for each combination of members, and the instructions from one to another with fewer axes. */
#ifndef IMPEL_PRODUCTS_H
#define IMPEL_PRODUCTS_H

#include "../core.h"

/* Once the members are counted. Gives how many of so many agents fit in the frame with their rows of the domain. */
int32_t impel_count_combinations(const impel_frame *frame, int32_t domain, int32_t agents);

uint64_t impel_products_scratch_size(int32_t rows);
void impel_broadcast_along_axes(const impel_frame *frame, const impel_line *line, int32_t narrow);
void impel_reduce_along_axes(const impel_frame *frame, const impel_line *line, int32_t wide);
void impel_gather(const impel_frame *frame, const impel_line *line);

#endif
