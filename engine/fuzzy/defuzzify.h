/* Any defuzzifier under any operators: one pass weighs the outline, and a second finds the point in it.
 *
 * The compiler cuts the range into cells in which every set is straight, thousands of them for a curve, and joins the
 * cells into ever wider spans. A pass takes the widest spans that it can, and traces only the cells at a kink or at
 * the answer. */
#ifndef IMPEL_DEFUZZIFY_H
#define IMPEL_DEFUZZIFY_H

#include "../core.h"

uint64_t impel_defuzzify_scratch_size(const impel_routine *routine, const impel_line *line);
void impel_defuzzify(const impel_frame *frame, const impel_line *line);

#endif
