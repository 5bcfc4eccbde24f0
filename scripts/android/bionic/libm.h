/* As libc.h, for Android's libm. */
#ifndef BIONIC_LIBM_H
#define BIONIC_LIBM_H

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)

double ceil(double);
float ceilf(float);
double cos(double);
float cosf(float);
double exp(double);
float expf(float);
double fabs(double);
float fabsf(float);
double floor(double);
float floorf(float);
double log(double);
float logf(float);
double round(double);
float roundf(float);
double sin(double);
float sinf(float);
double sqrt(double);
float sqrtf(float);
double fmax(double, double);
float fmaxf(float, float);
double fmin(double, double);
float fminf(float, float);
double pow(double, double);
float powf(float, float);
double fma(double, double, double);
float fmaf(float, float, float);
double ldexp(double, int);
long long llround(double);

#endif
