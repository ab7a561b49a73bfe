#include <stddef.h>

enum { LANES = 8 };

/* Written as a vector kernel is: whole blocks, then a tail. The tail has a planted bug. */
void relu(const float *x, float *y, size_t n) {
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            y[i + lane] = x[i + lane] < 0 ? 0 : x[i + lane];
#ifdef FIXED
    for (; i < n; i++)
#else
    for (; i + 1 < n; i++) /* stops one element early */
#endif
        y[i] = x[i] < 0 ? 0 : x[i];
}
