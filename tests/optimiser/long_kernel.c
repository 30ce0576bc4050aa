// OpenMPOpt's analysis takes a round or more for each loop of a kernel. The sequential part of a long one
// must still run once.
// test: levels O3
// test: upstream-differs every thread runs the sequential part
#include "check.h"

#define TIMES_4(code) code code code code
#define TIMES_256(code) TIMES_4(TIMES_4(TIMES_4(TIMES_4(code))))

int main(void) {
  int steps = 0, entries = 0;
#pragma omp target map(steps, entries)
  {
    TIMES_256(for (int i = 0; i < 2; i++) steps++;)
#pragma omp atomic
    entries++;
  }
  CHECK_EQ(entries, 1);
  CHECK_EQ(steps, 512);
}
