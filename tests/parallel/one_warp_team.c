// A team of at most one warp, in a block that it may or may not fill, which only the launch shows.
// test: upstream-differs in generic mode it gives a team below a warp one thread
#include "check.h"

enum { WANTED = 32 };

int main(void) {
  int limits[] = {1, 2, 31, 32, 33, 64, 96};
  for (int l = 0; l < COUNT(limits); l++) {
    int limit = limits[l], threads = limit < WANTED ? limit : WANTED;
    int marks[WANTED] = {0}, seen[WANTED] = {0}, sum = 0;
#pragma omp target teams num_teams(1) thread_limit(limit) map(sum)
    for (int round = 1; round <= 2; round++) {
#pragma omp parallel num_threads(WANTED) reduction(+ : sum)
      {
        int own = omp_get_thread_num();
        marks[own] = round;
#pragma omp barrier
        seen[own] += marks[(own + 1) % omp_get_num_threads()];
        sum += omp_get_num_threads();
      }
    }
    CHECK_EQ(sum, 2 * threads * threads);
    for (int i = 0; i < WANTED; i++)
      CHECK_EQ(seen[i], i < threads ? 3 : 0);
  }
}
