/* Any defuzzifier under any operators: one pass weighs the outline, and a second finds the point in it. */
#ifndef IMPEL_DEFUZZIFY_H
#define IMPEL_DEFUZZIFY_H

#include "../core.h"

uint64_t impel_defuzzify_scratch_size(const impel_routine *routine, const impel_line *line);
void impel_defuzzify(const impel_frame *frame, const impel_line *line);

#endif
