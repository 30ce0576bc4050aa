// What lent_local.c cannot see until the link.
#pragma omp begin declare target
[[gnu::noinline]] void add_three(int *values, int count) {
  for (int i = 0; i < count; i++)
    values[i] += 3;
}

[[gnu::noinline]] int sum_of(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
#pragma omp end declare target
