// Long chunks leave a loop's last teams without one, and those skip the reduction. The last busy team may
// have a whole chunk or a part, and may come before or after the buffer's 1024 slots run out.
// test: repeat
// test: upstream-differs every thread writes its own copy of a lastprivate variable
#include "check.h"

int main(void) {
  struct {
    int teams, threads, n;
  } shapes[] = {{7, 32, 7 * 32 + 1}, {7, 32, 8 * 32}, {7, 32, 8 * 32 + 1}, {7, 32, 14 * 32}, {2, 3, 7},
                {50, 1, 51},         {1500, 2, 3001}, {2200, 2, 4401},     {2048, 2, 4097},  {1100, 1, 2201}};
  for (int s = 0; s < COUNT(shapes); s++) {
    int teams = shapes[s].teams, threads = shapes[s].threads, n = shapes[s].n, least = n, last = 0;
    long sum = 5;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) reduction(+ : sum)   \
    reduction(min : least) lastprivate(last) map(last)
    for (int i = 0; i < n; i++) {
      sum += i;
      least = n + 2 - i < least ? n + 2 - i : least;
      last = i;
    }
    CHECK_EQ(sum, 5 + n * (n - 1L) / 2);
    CHECK_EQ(least, 3);
    CHECK_EQ(last, n - 1);
  }
}
