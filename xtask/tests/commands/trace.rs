//! `run --trace`, and debugging under `-nogpulib`.

use std::{fs, path::Path};

use serde_json::Value;

use crate::{Ran, folder, xtask};

/// A generic-mode kernel in which each of 3 threads of 4 teams passes 5 barriers.
const BARRIERS: &str = "#include <omp.h>
int main(void) {
#pragma omp target teams num_teams(4)
  {
    omp_set_dynamic(0);
#pragma omp parallel num_threads(3)
    for (int i = 0; i < 5; i++) {
#pragma omp barrier
    }
  }
}
";

const FORTRAN: &str = "program fill
  integer :: i, out(100)
  !$omp target teams distribute parallel do map(from: out)
  do i = 1, 100
    out(i) = i
  end do
end program
";

fn calls(folder: &Path) -> Vec<Value> {
    let mut trace: Value = serde_json::from_slice(&fs::read(folder.join("a trace.json")).unwrap()).unwrap();
    let events: Vec<Value> = serde_json::from_value(trace["traceEvents"].take()).unwrap();
    events.into_iter().filter(|event| event["ph"] == "X").collect()
}

#[test]
fn a_timeline_has_the_chosen_threads_calls_within_their_regions() {
    let folder = folder("timeline", &[("a.c", BARRIERS)]);
    for arch in ["sm_90", "gfx1100"] {
        let choice = ["--trace", "a trace.json", "--trace-teams", "1-2", "--trace-threads", "0-1"];
        let ran =
            Ran::of(xtask(&folder, &["run", "a.c", "--simulate", "--arch", arch]).args(choice)).exits(0);
        let row = ran.stderr.lines().find(|line| line.contains("__kmpc_barrier ")).unwrap();
        assert!(row.trim_start().starts_with("20 ") && row.ends_with("a.c:8"), "{}", ran.stderr);

        let calls = calls(&folder);
        let named = |name: &'static str| calls.iter().filter(move |call| call["name"] == name);
        let span = |call: &Value| {
            let start = call["ts"].as_f64().unwrap();
            (start, start + call["dur"].as_f64().unwrap())
        };
        // The main thread, which starts the region, is traced with thread 0.
        assert_eq!(named("__kmpc_parallel_60").count(), 2);
        for barrier in named("__kmpc_barrier") {
            let region = named("__kmpc_parallel_60").find(|region| region["pid"] == barrier["pid"]).unwrap();
            assert!(
                span(region).0 < span(barrier).0 && span(barrier).1 < span(region).1,
                "{region} {barrier}"
            );
        }
    }
}

#[test]
fn a_timeline_that_overflows_says_how_much_it_dropped() {
    let folder = folder("overflow", &[("a.c", BARRIERS)]);
    let run = |calls| {
        let arguments = ["run", "a.c", "--simulate", "--trace", "a trace.json", "--trace-calls", calls];
        Ran::of(&mut xtask(&folder, &arguments)).exits(0)
    };
    assert!(!run("1000").stderr.contains("dropped"));
    let all = calls(&folder).len();
    run("4").says(&format!("dropped the last {} of {all} calls", all - 4));
    assert_eq!(calls(&folder).len(), 4);
}

#[test]
fn a_program_with_no_optimisation_flag_is_traced_with_its_lines() {
    let folder = folder("no level", &[("a.c", BARRIERS), ("a.f90", FORTRAN)]);
    for (source, place) in [("a.c", "a.c:8"), ("a.f90", "FIRModule:3")] {
        let arguments = ["run", source, "--simulate", "--arch=sm_90", "-Onone", "--trace", "a trace.json"];
        let ran = Ran::of(&mut xtask(&folder, &arguments)).exits(0).says(place);
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
    }
}

#[test]
fn fortran_is_traced_even_under_nogpulib() {
    let folder = folder("nogpulib", &[("a.f90", FORTRAN)]);
    for arch in ["sm_90", "gfx90a"] {
        let arguments =
            ["run", "a.f90", "--simulate", "--arch", arch, "--trace", "a trace.json", "--", "-nogpulib"];
        Ran::of(xtask(&folder, &arguments).env("LIBOMPTARGET_DEVICE_RTL_DEBUG", "2"))
            .exits(0)
            .says("\n  __kmpc_distribute_for_static_loop_4u trips=100");
        assert!(calls(&folder).iter().any(|call| call["name"] == "__kmpc_parallel_60"));
    }
}
