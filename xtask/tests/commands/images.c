// Both a shared library and its executable, so that one device has two images. The library's is loaded first.
#include <ferromp.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

int *make(int speaks);
void *take_most(void);

#ifdef LIBRARY
FERROMP_HEAP_SIZE(1 << 16)

// A block of more than half of the heap, or null.
void *take_most(void) {
  void *block;
#pragma omp target map(from : block)
  block = omp_aligned_alloc(256, 40000, omp_default_mem_alloc);
  return block;
}

int *make(int speaks) {
  int *block;
#pragma omp target map(from : block)
  {
    block = omp_alloc(sizeof *block, omp_default_mem_alloc);
    *block = 7;
    if (speaks) {
#pragma omp error at(execution) severity(warning) message("from the library")
    }
  }
  return block;
}
#else
int main(void) {
  alarm(200);
  int taken = 0;
  for (void *most; taken < 3 && (most = take_most()); taken++) {
#pragma omp target is_device_ptr(most)
    omp_free(most, omp_null_allocator);
  }
  printf("the library's heap came back %d times\n", taken);
  int *block = make(0);
#pragma omp target is_device_ptr(block)
  {
    block = omp_realloc(block, 100, omp_null_allocator, omp_null_allocator);
    printf("the executable reads %d\n", *block);
    omp_free(block, omp_null_allocator);
#pragma omp error at(execution) severity(warning) message("from the executable")
  }
  fflush(stdout);
  make(1);
}
#endif
