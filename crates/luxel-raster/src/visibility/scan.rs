//! The depth buffer's loops on a Cortex-M. They give the same answers as the portable ones.
#![allow(unsafe_code)]

use super::buffer::SPARE;
use super::depth::UNSTORED_BITS;
use super::{DepthBuffer, DepthPlane, Extent, Span, SpanList, Test};
use crate::Rect;
use crate::interpolator::{INTERPOLATORS, control};

/// What the loop reads. It knows this layout.
#[repr(C)]
struct Job {
    /// The first line's depths, and its nearness at pixel 0.
    depths: *mut u32,
    value: i32,
    line: i32,
    left: i32,
    right: i32,
    along: i32,
    spans: *mut Span,
    extents: *const Extent,

    stride_bytes: usize,
    across: i32,
    /// A line starts only from this span or an earlier one.
    last_start: *mut Span,
    bottom: i32,
}

/// `None` if the bounds are empty or outside the buffer, or there is no room for a line.
#[inline(always)]
pub(super) fn scan(
    buffer: &mut DepthBuffer,
    test: Test,
    plane: &DepthPlane,
    extents: &[Extent],
    bounds: &Rect,
    spans: &mut SpanList,
) -> Option<i32> {
    let [left, right, top, bottom] =
        [bounds.left, bounds.right, bounds.top, bounds.bottom].map(|side| side as usize);
    let free = spans.free();
    let spare = free.len().checked_sub(SpanList::room_for_line(right.checked_sub(left)?))?;
    if top >= bottom
        || bottom > extents.len().min(u16::MAX.into())
        || right > 2 * buffer.stride
        || bottom * buffer.stride >= buffer.pairs.len()
    {
        return None;
    }
    let first = free.as_mut_ptr();
    let mut job = Job {
        depths: buffer.pairs.as_mut_ptr().wrapping_add(top * buffer.stride),
        value: plane.ramp.at(0, bounds.top),
        line: bounds.top,
        left: bounds.left,
        right: bounds.right,
        along: plane.ramp.along,
        spans: first,
        extents: extents.as_ptr().wrapping_add(top),
        stride_bytes: 4 * buffer.stride,
        across: plane.ramp.across,
        last_start: first.wrapping_add(spare),
        bottom: bounds.bottom,
    };
    // SAFETY: the loop keeps to the bounds, which are inside the buffer and the extents, and
    // the pair after them. No depth has its spare bit set, so a line's marked end stops it. It
    // starts a line only with room for as many spans as it can have.
    let count =
        unsafe { if test == Test::Write { run::<1>(&mut job) } else { run::<0>(&mut job) } };
    spans.extend_by(count);
    Some(job.line)
}

/// Starts the span at `r6`, at the depth `r0`.
macro_rules! open_span {
    () => {
        "subs r4, r0, r5\n lsrs r4, r4, #1\n strh r4, [r6]\n mov r4, r11\n strh r4, [r6, #4]"
    };
}

/// Ends it before the depth `r0`.
macro_rules! close_span {
    () => {
        "subs r4, r0, r5\n lsrs r4, r4, #1\n strh r4, [r6, #2]\n adds r6, #6"
    };
}

/// Takes the next pair's own depths, less the spare bits, in `r3`. From the old ones, which `$load`
/// puts in `r4`, it leaves there the spare bit of each pixel that is hidden.
macro_rules! compare_pair {
    ($load:literal) => {
        concat!("ldr r3, [r1, #0x1c]\n", $load, "\n subs r4, r4, r3\n ands r4, r2")
    };
}

/// Goes past a pair that is visible.
macro_rules! take_pair {
    () => {
        ".if {write}\n adds r3, r2\n stm r0!, {{r3}}\n .else\n adds r0, #4\n .endif"
    };
}

/// Returns how many spans it wrote, and leaves in the job the line where it stopped.
///
/// The first interpolator, `r1`, yields the depths of a pair at a time. `r0` is the pair in the
/// buffer, `r5` its line and `r12` its end. That is marked as near as can be, and `r10` keeps what
/// was there. `r2` has the spare bits, `r6` is the span and `r7` the extent. `r9` is the line's
/// nearness and `r11` its number. `r8` and `lr` are the left and right bounds.
#[rustfmt::skip]
#[unsafe(naked)]
unsafe extern "C" fn run<const WRITE: u32>(job: &mut Job) -> usize {
    core::arch::naked_asm!(
        "push {{r4-r7, lr}}",
        "mov r4, r8", "mov r5, r9", "mov r6, r10", "mov r7, r11",
        "push {{r0, r4-r7}}",
        "ldm r0!, {{r1-r4, r6}}",
        "mov r5, r1", "mov r9, r2", "mov r11, r3", "mov r8, r4", "mov lr, r6",
        "ldm r0!, {{r3, r6, r7}}",
        "ldm r0, {{r0, r1, r2, r4}}",
        "push {{r0, r1, r2, r4}}",
        "ldr r1, ={interpolators}", "ldr r2, ={spare}",
        "lsls r3, r3, #1", "str r3, [r1, #0x08]", "lsls r3, r3, #16 - {unstored}", "str r3, [r1, #0x0c]",
        "negs r3, r2", "str r3, [r1, #0x10]",
        "ldr r3, ={first_control}", "str r3, [r1, #0x2c]", "ldr r3, ={second_control}", "str r3, [r1, #0x30]",

        "b 2f",

        // A line ends, and the next starts.
        "8: mov r4, r12", "mov r3, r10", "strh r3, [r4]",
        "9: ldr r4, [sp]", "adds r5, r4", "ldr r4, [sp, #4]", "add r9, r4", "movs r4, #1", "add r11, r4",
        "ldr r4, [sp, #8]", "cmp r6, r4", "bhi 31f",
        "ldr r4, [sp, #12]", "cmp r11, r4", "beq 31f",
        "2: ldm r7!, {{r4}}", "sxth r0, r4", "asrs r4, r4, #16",
        "cmp r0, r8", "blt 20f",
        "21: cmp r4, lr", "bgt 22f",
        "23: cmp r0, r4", "bge 9b",
        "lsls r4, r4, #1", "adds r4, r5", "mov r12, r4",
        "ldrh r3, [r4]", "mov r10, r3", "subs r3, r2, #1", "strh r3, [r4]",
        "ldr r3, [r1, #0x08]", "lsrs r4, r0, #1", "muls r4, r3, r4", "add r4, r9", "str r4, [r1]",
        "asrs r3, r3, #1", "adds r4, r3", "lsls r4, r4, #16 - {unstored}", "str r4, [r1, #4]",
        "lsrs r0, r0, #1", "bcs 24f",
        "lsls r0, r0, #2", "adds r0, r5",

        // Hidden pairs.
        "4:",
        ".rept 2", compare_pair!("ldm r0!, {{r4}}"), "cmp r4, r2", "bne 5f", "cmp r0, r12", "bhs 8b", ".endr",
        compare_pair!("ldm r0!, {{r4}}"), "cmp r4, r2", "bne 5f",
        "3: cmp r0, r12", "blo 4b", "b 8b",

        "31: b 30f",
        "20: mov r0, r8", "b 21b",
        "22: mov r4, lr", "b 23b",
        // The line starts in the middle of a pair.
        "24: lsls r0, r0, #2", "adds r0, r5", compare_pair!("ldm r0!, {{r4}}"), "bmi 3b",
        // A span starts at the second pixel of the last pair,
        "25: subs r0, #2", open_span!(),
        ".if {write}", "adds r3, r2", "lsrs r3, r3, #16", "strh r3, [r0]", ".endif",
        "adds r0, #2", "b 26f",
        // or is only its first,
        "27: subs r0, #4", open_span!(), "b 28f",
        // or has both.
        "5: lsls r4, r4, #1", "bne 25b", "bcs 27b",
        "subs r0, #4", open_span!(),

        // Visible pairs.
        "6: ", take_pair!(),
        "26:",
        ".rept 3", compare_pair!("ldr r4, [r0]"), "bne 7f", take_pair!(), ".endr",
        compare_pair!("ldr r4, [r0]"), "beq 6b",
        "7: lsls r4, r4, #1", "beq 28f", "bcs 29f",
        // Only the second pixel is visible, unless it is past the end.
        close_span!(), "adds r0, #4", "cmp r0, r12", "bls 25b", "b 8b",
        "29: ", close_span!(), "adds r0, #4", "cmp r0, r12", "blo 4b", "b 8b",
        // Only the first is.
        "28:",
        ".if {write}", "adds r3, r2", "strh r3, [r0]", ".endif",
        "adds r0, #2", close_span!(), "adds r0, #2", "cmp r0, r12", "blo 4b",

        "b 8b",

        "30: add sp, #16",
        "pop {{r1}}",
        "mov r0, r11", "str r0, [r1, #8]",
        // The bytes over six, exactly.
        "ldr r0, [r1, #24]", "subs r0, r6, r0", "ldr r1, =0xaaaaaaab", "muls r0, r1, r0", "lsrs r0, r0, #1",
        "pop {{r4-r7}}",
        "mov r8, r4", "mov r9, r5", "mov r10, r6", "mov r11, r7",
        "pop {{r4-r7, pc}}",
        ".ltorg",
        write = const WRITE,
        unstored = const UNSTORED_BITS,
        spare = const SPARE,
        interpolators = const INTERPOLATORS,
        first_control = const control(UNSTORED_BITS, 0, 14),
        second_control = const control(0, 16, 30),
    );
}

/// The first of the eight lines of eight pairs, `stride` apart, in which a depth falls short of
/// `gauge`, or else eight.
#[inline(always)]
pub(super) fn first_short_line(tile: &[u32], stride: usize, gauge: u32) -> usize {
    #[rustfmt::skip]
    #[unsafe(naked)]
    unsafe extern "C" fn run(first: *const u32, gap_bytes: usize, gauge: u32) -> usize {
        core::arch::naked_asm!(
            "push {{r4-r7, lr}}",
            "mov r12, r1", "movs r1, #0",
            "2: ldm r0!, {{r3-r6}}",
            "subs r7, r2, r3", ".irp pair, r4, r5, r6", "subs r3, r2, \\pair", "orrs r7, r3", ".endr",
            "ldm r0!, {{r3-r6}}",
            ".irp pair, r3, r4, r5, r6", "subs r3, r2, \\pair", "orrs r7, r3", ".endr",
            "lsls r3, r7, #16", "orrs r7, r3", "bmi 3f",
            "add r0, r12", "adds r1, #1", "cmp r1, #8", "bne 2b",
            "3: movs r0, r1",
            "pop {{r4-r7, pc}}",
        );
    }
    const { assert!(DepthBuffer::TILE[0] == 16 && DepthBuffer::TILE[1] == 8) };
    if stride >> 16 != 0 || 7 * stride + 8 > tile.len() {
        return 0;
    }
    // SAFETY: the eight pairs of the last line are inside `tile`.
    unsafe { run(tile.as_ptr(), (4 * stride).wrapping_sub(32), gauge) }
}

/// The compiler's loop stores one word at a time.
#[inline(always)]
pub(super) fn clear(blocks: &mut [[u32; 32]]) {
    for block in blocks {
        // SAFETY: it stores 32 words.
        unsafe {
            core::arch::asm!(
                ".rept 8",
                "stm r4!, {{r0-r3}}",
                ".endr",
                in("r0") 0, in("r1") 0, in("r2") 0, in("r3") 0,
                inout("r4") block.as_mut_ptr() => _,
                options(nostack, preserves_flags),
            );
        }
    }
}

impl SpanList<'_> {
    #[inline(always)]
    fn free(&mut self) -> &mut [Span] {
        self.spans.get_mut(self.length..).unwrap_or_default()
    }

    #[inline(always)]
    fn extend_by(&mut self, count: usize) {
        self.length += count;
    }
}
