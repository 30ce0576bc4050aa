! What lent_temporary.f90 cannot see until the link.
module borrower
  implicit none
contains
  integer function sum_of(values, count) result(total)
    !$omp declare target
    integer, intent(in) :: values(4)
    integer, value :: count
    integer :: i
    total = 0
    do i = 1, count
      total = total + values(i)
    end do
  end function
end module
