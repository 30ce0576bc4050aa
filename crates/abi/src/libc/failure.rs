//! Assertions, and the other ways in which C and C++ code gives up. Each is a message and a trap.

#![allow(non_snake_case, reason = "C++ names are mangled")]

use ferromp_runtime::{
    stop::{self, stop},
    text::Text,
};

export! {
    #[marks = "weak,alwaysinline"]
    fn __assert_fail(condition: Text, file: Text, line: u32, function: Text) -> ! {
        stop::assertion_failed(condition, Text::EMPTY, file, line, function.or(c""))
    }

    fn __assert_fail_internal(condition: Text, note: Text, file: Text, line: u32, function: Text) -> ! {
        stop::assertion_failed(condition, note.or(c""), file, line, function.or(c""))
    }

    fn __assert_assume(condition: bool) {
        // SAFETY: that is the caller's promise.
        unsafe { ferromp_runtime::invariant!(condition) }
    }

    #[marks = "weak"]
    fn abort() -> ! {
        stop(c"a kernel called abort()")
    }

    #[marks = "weak"]
    fn exit(status: i32) -> ! {
        stop::exit(status)
    }

    #[marks = "weak"]
    fn __cxa_pure_virtual() -> ! {
        stop(c"a kernel called a pure virtual function")
    }

    #[marks = "weak"]
    fn __cxa_deleted_virtual() -> ! {
        stop(c"a kernel called a deleted virtual function")
    }

    /// `std::terminate`
    #[marks = "weak"]
    fn _ZSt9terminatev() -> ! {
        stop(c"a kernel called std::terminate()")
    }

    /// `std::__glibcxx_assert_fail`, under `_GLIBCXX_ASSERTIONS`.
    #[marks = "weak"]
    fn _ZSt21__glibcxx_assert_failPKciS0_S0_(file: Text, line: u32, function: Text, condition: Text) -> ! {
        stop::assertion_failed(condition.or(c""), Text::EMPTY, file.or(c""), line, function.or(c""))
    }
}

/// The start of the message for an exception, which a GPU cannot throw.
macro_rules! thrown {
    ($exception:literal $(, $rest:literal)?) => {
        ferromp_runtime::text!(concat!("a kernel threw std::", $exception $(, $rest)?))
    };
}

/// libstdc++'s `std::__throw_*`.
macro_rules! throws {
    ($($name:ident($($what:ident)?): $exception:literal,)*) => {$(
        export! {
            #[marks = "weak"]
            fn $name($($what: Text)?) -> ! {
                throws!(@stop $exception $($what)?)
            }
        }
    )*};
    (@stop $exception:literal) => { stop::stop_with(thrown!($exception), Text::EMPTY) };
    (@stop $exception:literal $what:ident) => { stop::stop_with(thrown!($exception, ": "), $what) };
}

throws! {
    _ZSt17__throw_bad_allocv(): "bad_alloc",
    _ZSt28__throw_bad_array_new_lengthv(): "bad_array_new_length",
    _ZSt16__throw_bad_castv(): "bad_cast",
    _ZSt21__throw_bad_exceptionv(): "bad_exception",
    _ZSt25__throw_bad_function_callv(): "bad_function_call",
    _ZSt18__throw_bad_typeidv(): "bad_typeid",
    _ZSt20__throw_domain_errorPKc(what): "domain_error",
    _ZSt24__throw_invalid_argumentPKc(what): "invalid_argument",
    _ZSt20__throw_length_errorPKc(what): "length_error",
    _ZSt19__throw_logic_errorPKc(what): "logic_error",
    _ZSt20__throw_out_of_rangePKc(what): "out_of_range",
    _ZSt22__throw_overflow_errorPKc(what): "overflow_error",
    _ZSt19__throw_range_errorPKc(what): "range_error",
    _ZSt21__throw_runtime_errorPKc(what): "runtime_error",
    _ZSt23__throw_underflow_errorPKc(what): "underflow_error",
}

export_variadic! {
    /// `std::__throw_out_of_range_fmt`
    fn _ZSt24__throw_out_of_range_fmtPKcz(format: Text, ...arguments) -> ! {
        let what = thrown!("out_of_range", ": ");
        // SAFETY: libstdc++ passes what its format asks for.
        unsafe { stop::stop_formatted(what, format, arguments) }
    }
}
