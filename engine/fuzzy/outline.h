/* Traces the aggregated shape of a fuzzy output across one cell, as straight segments. */
#ifndef IMPEL_OUTLINE_H
#define IMPEL_OUTLINE_H

#include "span.h"

/* A degree that fires on a set which is present in the cell. */
typedef struct term {
    double degree;
    double left, right; /* the set's heights at the cell's ends */
    double start, end;  /* the term's heights at the ends of the part that is being traced */
    impel_summary line; /* the set over the piece that is being tried as a span */
} term;

/* `spare` has room for as many terms. */
void impel_trace_cell(const impel_outline_header *output, const impel_cell *cell, term *terms, int count,
                      span_term *spare, meter *totals);

#endif
