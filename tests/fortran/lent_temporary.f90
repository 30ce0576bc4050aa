! An array expression is built with malloc and lent to a function of another file, which must see its values.
! test: levels O3
! test: upstream-differs on sm_90 OpenMPOpt loses the stores
! test: with parts/borrower.f90
module lender
  use borrower
  implicit none
contains
  integer function shifted_sum(a, by)
    !$omp declare target
    integer, intent(in) :: a(4)
    integer, value :: by
    !dir$ noinline
    shifted_sum = sum_of(a + by, mod(by, 4) + 1)
  end function
end module

program lent_temporary
  use lender
  implicit none
  integer :: a(4), totals(64), i

  a = [1, 2, 3, 4]
  !$omp target teams distribute parallel do map(to: a) map(from: totals)
  do i = 1, 64
    !dir$ noinline
    totals(i) = shifted_sum(a, i)
  end do
  do i = 1, 64
    if (totals(i) /= sum(a(:mod(i, 4) + 1) + i)) error stop "wrong total"
  end do
end program
