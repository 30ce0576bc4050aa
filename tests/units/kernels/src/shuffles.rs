use ferromp_gpu::{
    grid::thread_id,
    warp::{self, LaneMask},
};

use crate::{in_thirds, present_lanes, stamp};

/// Its halves differ, so that a lost or swapped one shows.
fn wide_stamp() -> u64 {
    u64::from(stamp(thread_id(), 1)) << 32 | u64::from(stamp(thread_id(), 0))
}

crate::kernels! {
    fn reverse(launch) {
        let lanes = present_lanes();
        let mirror = lanes.count() - 1 - warp::lane_id();
        launch.record([lanes.shuffle(stamp(thread_id(), 0), mirror).into(), lanes.shuffle(wide_stamp(), mirror)]);
    }

    /// Each lane reads from the leader of its third, and from the next member if there is one.
    fn within_thirds(launch) {
        launch.record(in_thirds(|third| {
            let has_next = warp::lane_id() + 3 < present_lanes().count();
            let (leader, next) = (third.shuffle(wide_stamp(), third.leader()), third.shuffle_down(wide_stamp(), 3));
            [leader, if has_next { next } else { 0 }]
        }));
    }

    /// The first `argument` lanes add up their stamps in a tree, while the others go on ahead.
    fn tree_sum(launch) {
        let (count, lane) = (launch.argument, warp::lane_id());
        if lane < count {
            let mut sum = stamp(thread_id(), 0);
            for distance in [1, 2, 4, 8, 16, 32].into_iter().filter(|&distance| distance < warp::size()) {
                let above = LaneMask::first(count).shuffle_down(sum, distance);
                if lane + distance < count {
                    sum += above;
                }
            }
            launch.record([sum]);
        }
    }

    /// The first `argument` lanes say whose thread number each step of a tree brings them, a byte for each step.
    fn tree_steps(launch) {
        let count = launch.argument;
        if warp::lane_id() < count {
            let sources = (0..count.ilog2()).map(|step| {
                u64::from(LaneMask::first(count).tree_step(thread_id() + 1, step)) << (8 * step)
            });
            launch.record([sources.sum::<u64>()]);
        }
    }
}
