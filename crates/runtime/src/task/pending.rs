//! A thread's incomplete tasks: detached ones that await their event, and those that depend on them.
//!
//! They form a ring in the order of their creation, with a mark wherever a taskgroup began while it was not empty.
//! Only the thread that made a task touches it, apart from fulfilling its event.

use core::{iter, slice};

use bitflags::bitflags;
use ferromp_gpu::{Atomic, PerThread, Scope, clock, shared};

use super::{Task, context};
use crate::{icv::Icvs, level::Level, memory::heap};

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    struct Access: u8 {
        const IN = 1;
        const OUT = 2;
        const MUTEX_SET = 4;
        const SET = 8;
        const ALL_MEMORY = 0x80;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dependence {
    address: usize,
    bytes: usize,
    access: Access,
}

impl Dependence {
    /// Members of a mutually exclusive set are kept in order, which is one way to keep them apart.
    #[inline(always)]
    fn conflicts_with(&self, other: &Self) -> bool {
        let both_share =
            self.access == other.access && (self.access == Access::IN || self.access == Access::SET);
        (self.access | other.access).contains(Access::ALL_MEMORY)
            || (self.address == other.address && !both_share)
    }
}

/// The handle of a `detach` clause.
#[repr(transparent)]
pub struct Event(Task);

impl Event {
    #[inline(always)]
    pub(super) fn of(task: Task) -> Self {
        Self(task)
    }

    /// Any thread may call this.
    #[inline(always)]
    pub fn fulfil(self) {
        Scope::Device.release();
        self.0.fulfilled().store(1, Scope::Device);
    }
}

#[derive(Clone, Copy)]
enum State {
    Deferred(Task, Icvs),
    Running,
    AwaitsEvent(Task),
    GroupMark,
}

/// Its dependences follow it.
struct Node {
    older: *mut Node,
    newer: *mut Node,
    state: State,
    level: Level,
    /// The parent's depth while it runs. Afterwards a larger number, which only siblings share.
    parent: u64,
    dependence_count: usize,
}

shared! {
    /// Compressed, or zero.
    static OLDEST: PerThread<u32>;
}

static FINISHED_PARENTS: Atomic<u64> = Atomic::new(0);
const FINISHED: u64 = 1 << 32;

/// A node of the calling thread's ring.
#[derive(Clone, Copy, PartialEq)]
struct Link(*mut Node);

impl Link {
    #[inline(always)]
    fn oldest() -> Option<Self> {
        heap::block_at(OLDEST.get()).map(Self)
    }

    #[inline(always)]
    fn newest() -> Option<Self> {
        Self::oldest().map(|oldest| Self(oldest.with(|node| node.older)))
    }

    #[inline(always)]
    fn older(&self) -> Option<Self> {
        (Some(*self) != Self::oldest()).then(|| Self(self.with(|node| node.older)))
    }

    #[inline(always)]
    fn newer(&self) -> Option<Self> {
        Some(Self(self.with(|node| node.newer))).filter(|&newer| Some(newer) != Self::oldest())
    }

    /// `access` must not touch the ring.
    #[inline(always)]
    fn with<R>(self, access: impl FnOnce(&mut Node) -> R) -> R {
        // SAFETY: the node is live and this thread's, and the reference ends here.
        access(unsafe { &mut *self.0 })
    }

    #[inline(always)]
    fn dependences(&self) -> &[Dependence] {
        // SAFETY: `append` copied that many behind the node.
        unsafe { slice::from_raw_parts(self.0.add(1).cast(), self.with(|node| node.dependence_count)) }
    }

    #[inline(always)]
    fn bytes(dependences: &[Dependence]) -> usize {
        size_of::<Node>() + size_of_val(dependences)
    }

    fn append(state: State, level: Level, dependences: &[Dependence]) {
        let this = heap::allocate(Self::bytes(dependences)).cast::<Node>().as_ptr();
        let (older, newer) = (Self::newest().unwrap_or(Self(this)), Self::oldest().unwrap_or(Self(this)));
        let (parent, dependence_count) = (context::depth_at(level).into(), dependences.len());
        // SAFETY: the block is new and has room for both.
        unsafe {
            this.write(Node { older: older.0, newer: newer.0, state, level, parent, dependence_count });
            this.add(1).cast::<Dependence>().copy_from_nonoverlapping(dependences.as_ptr(), dependence_count);
        }
        older.with(|node| node.newer = this);
        newer.with(|node| node.older = this);
        OLDEST.set(heap::compress(newer.0.cast()));
    }

    fn remove(self) {
        let (older, newer) = self.with(|node| (Self(node.older), Self(node.newer)));
        if Some(self) == Self::oldest() {
            OLDEST.set(if newer == self { 0 } else { heap::compress(newer.0.cast()) });
        }
        older.with(|node| node.newer = newer.0);
        newer.with(|node| node.older = older.0);
        // SAFETY: `append` allocated this much, and the ring no longer leads here.
        unsafe { heap::free(self.0.cast(), Self::bytes(self.dependences())) };
    }

    #[inline(always)]
    fn is_mark(self) -> bool {
        self.with(|node| matches!(node.state, State::GroupMark))
    }
}

#[inline(always)]
fn backwards_from(start: Option<Link>) -> impl Iterator<Item = Link> {
    iter::successors(start, Link::older)
}

#[inline(always)]
fn children(parent: u64, start: Option<Link>) -> impl Iterator<Item = Link> {
    backwards_from(start).filter(move |link| link.with(|node| node.parent) == parent && !link.is_mark())
}

fn has_predecessor(parent: u64, start: Option<Link>, dependences: &[Dependence]) -> bool {
    children(parent, start).any(|sibling| {
        sibling.dependences().iter().any(|theirs| dependences.iter().any(|own| own.conflicts_with(theirs)))
    })
}

#[inline(always)]
pub fn reset() {
    OLDEST.set(0);
}

#[inline(always)]
pub fn is_empty() -> bool {
    Link::oldest().is_none()
}

/// Whether a new child of the current task would have to wait.
pub fn blocks(level: Level, dependences: &[Dependence]) -> bool {
    has_predecessor(context::depth_at(level).into(), Link::newest(), dependences)
}

pub fn defer(task: Task, level: Level, dependences: &[Dependence]) {
    Link::append(State::Deferred(task, Icvs::current()), level, dependences);
    advance(level);
}

pub fn keep_until_fulfilled(task: Task, level: Level, dependences: &[Dependence]) {
    Link::append(State::AwaitsEvent(task), level, dependences);
}

/// The current task is ending, and a later one will have its depth.
pub fn orphan_children(level: Level) {
    let (depth, mut name) = (context::depth_at(level).into(), None);
    for link in backwards_from(Link::newest()).take_while(|link| link.with(|node| node.parent) >= depth) {
        if link.with(|node| node.parent) == depth {
            let name = *name.get_or_insert_with(|| FINISHED + FINISHED_PARENTS.fetch_add(1, Scope::Device));
            link.with(|node| node.parent = name);
        }
    }
}

/// Goes once through the tasks of the region at `level`: runs those that are ready, and drops the complete.
pub fn advance(level: Level) {
    let mut next = Link::oldest();
    while let Some(link) = next {
        let (mut state, parent, task_level) = link.with(|node| (node.state, node.parent, node.level));
        if let State::Deferred(task, icvs) = state
            && task_level == level
            && !has_predecessor(parent, link.older(), link.dependences())
        {
            link.with(|node| node.state = State::Running);
            let own_icvs = Icvs::current();
            icvs.make_current();
            task.run(level);
            own_icvs.make_current();
            state = State::AwaitsEvent(task);
            link.with(|node| node.state = state);
        }
        next = link.newer();
        if let State::AwaitsEvent(task) = state
            && !task.awaits_event()
        {
            link.remove();
            task.free();
        }
    }
}

#[inline(always)]
fn advance_while(level: Level, must_wait: impl Fn() -> bool) {
    while must_wait() {
        advance(level);
        clock::pause();
    }
}

pub fn wait_for_children(level: Level) {
    advance_while(level, || children(context::depth_at(level).into(), Link::newest()).next().is_some());
}

pub fn wait_for_dependences(level: Level, dependences: &[Dependence]) {
    advance_while(level, || blocks(level, dependences));
}

pub fn wait_for_level(level: Level) {
    let is_awaited = |link: Link| link.with(|node| node.level) >= level && !link.is_mark();
    advance_while(level, || backwards_from(Link::newest()).any(is_awaited));
}

pub fn begin_group(level: Level) {
    Link::append(State::GroupMark, level, &[]);
}

/// The group's tasks are those after the newest mark. Without a mark, the ring was empty when the group began.
pub fn end_group(level: Level) {
    advance_while(level, || Link::newest().is_some_and(|link| !link.is_mark()));
    if let Some(mark) = Link::newest() {
        mark.remove();
    }
}
