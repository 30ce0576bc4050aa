// Enough teams for several combiners, and more than the buffer has slots: the exact sum, and the same
// rounding on every run.
// test: repeat
#include "check.h"

static float rounded_sum(int teams) {
  float sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(2) reduction(+ : sum)
  for (int i = 0; i < teams * 2; i++)
    sum += 1.0f / (i + 1);
  return sum;
}

int main(void) {
  int counts[] = {31, 32, 47, 207, 513, 1024, 1025, 1026, 1057, 3100};
  for (int c = 0; c < COUNT(counts); c++) {
    int teams = counts[c];
    long sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(3) reduction(+ : sum)
    for (int i = 0; i < teams * 3; i++)
      sum += i + 1;
    CHECK_EQ(sum, teams * 3L * (teams * 3 + 1) / 2);

    sum = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(1) reduction(+ : sum)
    for (int i = 0; i < teams; i++)
      sum += i + 1;
    CHECK_EQ(sum, teams * (teams + 1L) / 2);
  }
  CHECK_EQ(rounded_sum(2100), rounded_sum(2100));
}
