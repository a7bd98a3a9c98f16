/* Within a unit in the last place, for any finite number. The C library's differ between platforms in the last bit. */
#ifndef IMPEL_TRIGONOMETRY_H
#define IMPEL_TRIGONOMETRY_H

double impel_sine(double x);
double impel_cosine(double x);
double impel_tangent(double x);

/* atan2, with -0 taken as 0. */
double impel_angle_of(double y, double x);

#endif
