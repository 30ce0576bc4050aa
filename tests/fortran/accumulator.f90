! A recursive function that ends by returning an argument gives the innermost call's, not the second call's.
! test: levels O3
! test: upstream-differs OpenMPOpt returns the second call's argument
! test: with parts/products.f90
program accumulator
  use products
  implicit none
  integer :: results(6), i

  !$omp target teams distribute parallel do map(from: results)
  do i = 1, 6
    results(i) = factorial(i, 1)
  end do
  if (any(results /= [1, 2, 6, 24, 120, 720])) error stop "wrong factorial"
end program
