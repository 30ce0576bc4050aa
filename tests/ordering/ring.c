// The runtime keeps four `nowait` loops at once, so a wave that starts the fifth overwrites the record of the
// first. The last wave to start the second must pass on what the others did before, as it does this test's
// mark.
// test: levels O3
// test: repeat
// test: upstream-differs its dynamic loops wait for the whole block
#include "parts/turns.h"

enum { FAST, MARKER, LAST, WAVES, RING = 4 };

int main(void) {
  int word = 0, mark = 0, seen = 0;
#pragma omp target parallel num_threads(WAVES * 64) map(word, mark, seen)
  {
    int thread = omp_get_thread_num(), wave = thread / 64;
    for (int loop = 0; loop <= RING; loop++) {
      for (int delay = loop == 1 ? 2 * wave : loop == 2 && wave != FAST ? 5 : 0; delay > 0; delay--)
        dawdle(&word);
      if (loop == 1 && thread == MARKER * 64)
        mark = 42;
#pragma omp for schedule(dynamic) nowait
      for (int i = 0; i < 3; i++)
        ;
    }
    if (thread == FAST * 64)
      seen = mark;
  }
  CHECK_EQ(seen, 42);
}
