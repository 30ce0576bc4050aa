! What accumulator.f90 cannot see until the link.
module products
  implicit none
contains
  recursive integer function factorial(n, so_far) result(product)
    !$omp declare target
    integer, value :: n, so_far
    if (n < 2) then
      product = so_far
    else
      product = factorial(n - 1, so_far * n)
    end if
  end function
end module
