// A local that is lent to a function of another file goes to the stack only in the link. The function's
// stores to it must still count, and so must the stores that it reads.
// test: levels O3
// test: with parts/borrowers.c
// test: upstream-differs OpenMPOpt loses the stores
#include "check.h"

enum { N = 64 };

#pragma omp begin declare target
void add_three(int *values, int count);
int sum_of(const int *values, int count);

[[gnu::noinline]] int changed(int start) {
  int values[4] = {start, start, start, start};
  add_three(values, start % 4 + 1);
  return values[0];
}

[[gnu::noinline]] int summed(int start) {
  int values[4] = {start, start, start, start};
  return sum_of(values, start % 4 + 1);
}
#pragma omp end declare target

int main(void) {
  int first[N], sum[N];
#pragma omp target teams distribute parallel for map(from : first, sum)
  for (int i = 0; i < N; i++)
    first[i] = changed(i), sum[i] = summed(i);
  for (int i = 0; i < N; i++) {
    CHECK_EQ(first[i], i + 3);
    CHECK_EQ(sum[i], i * (i % 4 + 1));
  }
}
