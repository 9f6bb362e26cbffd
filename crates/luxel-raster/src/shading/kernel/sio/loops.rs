//! The kernel's loops, for a Cortex-M0+ and a Cortex-M33.
//!
//! In the loop over pairs: `r0` is the pair, `r12` where to stop, `r1` the palette, `r2` the
//! interpolators, `r8` and `r9` blue's gain and step, and `r10` and `r11` the dithers. The first
//! interpolator finds texels, and the second holds the red and green gains.

use core::mem::offset_of;

use super::super::blend::{ALIKE, HALVES, SPREAD, TOPS};
use super::super::light::{DITHERS, GAIN_SHIFTS, NARROW, WIDE, grey_gain_shift};
use super::Job;
use crate::interpolator::{INTERPOLATORS, IS_M33, control};
use crate::shading::cell::{Cell, Lane};

/// Store lit texels.
pub(super) const REPLACE: u32 = 0;
/// Add lit texels.
pub(super) const ADD: u32 = 1;
/// Store texels as they are.
pub(super) const COPY: u32 = 2;
/// Darken by texels, which are alphas, times the blue gain.
pub(super) const DARKEN: u32 = 3;
/// Darken by the blue gain.
pub(super) const DARKEN_EVENLY: u32 = 4;

/// The formats of texels.
pub(super) const RGB565: u32 = 0;
pub(super) const PALETTE: u32 = 1;
pub(super) const GREY: u32 = 2;

/// A Cortex-M33 reads both gains at once, red in the upper half.
const RED_PLACE: u32 = if IS_M33 { 16 } else { 0 };

/// The control of the lane that yields a channel's gain, from the bit `place` up.
const fn gain_control(channel: usize, place: u32, texels: u32, bright: u32) -> u32 {
    let shift = if texels == GREY { grey_gain_shift(bright != 0) } else { GAIN_SHIFTS[channel] };
    control(shift - place, place, place + 31 - shift)
}

const _: () =
    assert!(offset_of!(Cell, lanes) == 20 && size_of::<Lane>() == 16 && GAIN_SHIFTS[2] == 20);

pub(super) type Loop = unsafe extern "C" fn(&Job);

/// Reads a texel into a register.
#[rustfmt::skip]
macro_rules! texel {
    ($into:literal) => {
        concat!(
            "ldr ",
            $into,
            ", [r2, #0x1c]\n",
            ".if {palette}\n",
            "ldrb ",
            $into,
            ", [",
            $into,
            "]\n",
            // A Cortex-M33 can load from an odd address, and texels follow the palette.
            ".if !{m33} || {operation} > {add}\n ands ",
            $into,
            ", r4\n .endif\n",
            "ldrh ",
            $into,
            ", [r1, ",
            $into,
            "]\n",
            ".elseif {grey}\n ldrb ", $into, ", [", $into, "]\n",
            ".else\n",
            "ldrh ",
            $into,
            ", [",
            $into,
            "]\n",
            ".endif",
        )
    };
}

/// Goes to the label `$fix` if a product is past white. That comes back to `$back`.
#[rustfmt::skip]
macro_rules! check {
    ($product:literal, $fix:literal, $back:literal) => {
        concat!(
            ".if {bright}\n",
            ".if {m33}\n tst ",
            $product,
            ", #0x80008000\n bne ",
            $fix,
            "b\n",
            ".else\n lsls r7, ",
            $product,
            ", #16\n orrs r7, ",
            $product,
            "\n bmi ",
            $fix,
            "b\n",
            ".endif\n",
            $back,
            ":\n",
            ".endif",
        )
    };
}

/// Makes white whichever halves of a product are past it.
#[rustfmt::skip]
macro_rules! fix {
    ($product:literal, $fix:literal, $back:literal) => {
        concat!(
            ".if {bright}\n",
            $fix, ": lsls r7, ", $product, ", #17\n bcc 9f\n",
            "movs r7, #0x7f\n lsls r7, r7, #8\n orrs ", $product, ", r7\n",
            "9: cmp ", $product, ", #0\n bpl ", $back, "f\n",
            "movs r7, #0x7f\n lsls r7, r7, #24\n orrs ", $product, ", r7\n b ", $back, "f\n",
            ".endif",
        )
    };
}

/// Turns the alpha in `r5`, times the opacity in `r7`, into the 32nds of a pixel that remain.
#[rustfmt::skip]
macro_rules! weight {
    () => {
        "muls r5, r7, r5\n add r5, r11\n lsrs r5, r5, #13\n negs r5, r5\n adds r5, #32"
    };
}

/// Darkens the pixel at this offset by the alpha in `r5`. `lr` is the opacity.
#[rustfmt::skip]
macro_rules! darken {
    ($offset:literal) => {
        concat!(
            "mov r7, lr\n", weight!(), "\n",
            "ldrh r6, [r0, #", $offset, "]\n lsls r7, r6, #16\n orrs r6, r7\n ands r6, r3\n",
            "muls r6, r5, r6\n add r6, r10\n lsrs r6, r6, #5\n ands r6, r3\n",
            "lsrs r7, r6, #16\n orrs r6, r7\n strh r6, [r0, #", $offset, "]",
        )
    };
}

/// Darkens a pair by the alpha in `r5` and the opacity in `r7`.
#[rustfmt::skip]
macro_rules! darken_pair {
    () => {
        concat!(
            weight!(), "\n ldr r6, [r0]\n movs r7, r6\n",
            "ands r7, r3\n muls r7, r5, r7\n add r7, r10\n lsrs r7, r7, #5\n ands r7, r3\n",
            "bics r6, r3\n lsrs r6, r6, #5\n muls r6, r5, r6\n ldr r5, =0x04008010\n adds r6, r5\n",
            "bics r6, r3\n orrs r6, r7\n stm r0!, {{r6}}",
        )
    };
}

/// Adds the product of two registers to a third. It may spoil the first.
#[rustfmt::skip]
macro_rules! accumulate {
    ($sum:literal, $spoilt:literal, $factor:literal) => {
        concat!(
            ".if {m33}\n mla ", $sum, ", ", $spoilt, ", ", $factor, ", ", $sum, "\n",
            ".else\n muls ", $spoilt, ", ", $factor, ", ", $spoilt, "\n adds ", $sum, ", ", $spoilt, "\n",
            ".endif\n",
        )
    };
}

/// Starts the lane at `r0`, `r6` lines down and `r4` steps along. It leaves the value in `r5`.
#[rustfmt::skip]
macro_rules! start_lane {
    ($keep_step:literal) => {
        concat!(
            "ldm r0!, {{r1, r3, r5, r7}}\n",
            ".if !{flat}\n", accumulate!("r1", "r3", "r6"), $keep_step, "\n .endif\n",
            accumulate!("r5", "r7", "r6"), accumulate!("r5", "r1", "r4"),
        )
    };
}

/// Leaves in `r1` the step of the lane at this offset from `r7`, `r6` lines down.
#[rustfmt::skip]
macro_rules! step_lane {
    ($offset:literal) => {
        concat!(
            ".if {flat}\n ldr r1, [r7, #", $offset, "]\n",
            ".else\n",
            ".if {m33}\n ldrd r1, r0, [r7, #", $offset, "]\n",
            ".else\n ldr r1, [r7, #", $offset, "]\n ldr r0, [r7, #", $offset, " + 4]\n .endif\n",
            accumulate!("r1", "r0", "r6"),
            ".endif",
        )
    };
}

/// Takes the sampler at `r7` and the steps of the lanes after it.
#[rustfmt::skip]
macro_rules! enter_cell {
    () => {
        concat!(
            "ldm r7!, {{r0, r1, r5}}\n str r0, [r2, #0x10]\n str r1, [r2, #0x2c]\n str r5, [r2, #0x30]\n",
            step_lane!("0"), "\n str r1, [r2, #0x48]\n",
            step_lane!("16"), "\n str r1, [r2, #0x4c]\n",
            step_lane!("32"), "\n mov r9, r1\n",
            step_lane!("48"), "\n str r1, [r2, #0x08]\n",
            step_lane!("64"), "\n str r1, [r2, #0x0c]",
        )
    };
}

/// Loads what keeps the fields of a pair apart: red's or blue's, then green's.
#[rustfmt::skip]
macro_rules! masks {
    () => {
        ".if {grey}\n ldr r3, ={narrow} << 11\n ldr r4, ={wide} << 4\n .elseif !{m33}\n ldr r3, ={narrow}\n ldr r4, ={wide}\n .endif"
    };
}

/// Carries out an operation on a strip. A `FLAT` one has one cell, with no twist.
#[rustfmt::skip]
#[unsafe(naked)]
pub(super) unsafe extern "C" fn fill<const OPERATION: u32, const TEXELS: u32, const BRIGHT: u32, const FLAT: u32>(job: &Job) {
    core::arch::naked_asm!(
        "push {{r4-r7, lr}}",
        "mov r4, r8", "mov r5, r9", "mov r6, r10", "mov r7, r11",
        "push {{r4-r7}}",
        // The job goes on the stack, below room for the next cell.
        "ldm r0!, {{r1-r7}}",
        "sub sp, #4",
        "push {{r1-r7}}",
        "ldr r2, ={interpolators}",
        "ldr r0, ={red_control}", "str r0, [r2, #0x6c]",
        "ldr r0, ={green_control}", "str r0, [r2, #0x70]",
        ".if {m33}", "movs r0, #0", "str r0, [r2, #0x50]", ".endif",
        ".if {flat}", "adds r7, r3, #7", "adds r7, #1", enter_cell!(), ".endif",
        "ldr r7, [sp]",

        "b 2f",
        "28: b 8f",

        // A span: its start, end and line.
        "2: ldrh r4, [r7]", "ldrh r5, [r7, #2]", "ldrh r6, [r7, #4]", "adds r7, #6", "str r7, [sp]",
        "cmp r4, r5", "bhs 28b",
        "ldr r0, ={even_dither}", "lsrs r1, r6, #1", "bcc 3f", "ldr r0, ={odd_dither}",
        "3:",
        ".if {operation} <= {add}", "mov r10, r0", "lsrs r0, r0, #1", "mov r11, r0",
        ".else", "uxth r0, r0", "lsls r0, r0, #3", "mov r11, r0", "ldr r0, ={halves}", "mov r10, r0",
        ".endif",
        "add r3, sp, #8", "ldm r3, {{r0-r3}}",
        "muls r3, r6, r3", "adds r2, r3", "subs r6, r6, r1",

        // Whole pairs are drawn, so the outer pixels of the first and the last are kept.
        "lsls r1, r4, #1", "adds r1, r2",
        "lsls r5, r5, #1", "adds r5, r2",
        "lsrs r4, r4, #1", "lsls r7, r4, #2", "adds r7, r2", "mov lr, r7", "ldrh r7, [r7]",
        "push {{r1, r7}}",
        "adds r3, r5, #2", "lsrs r3, r3, #2", "lsls r3, r3, #2", "subs r1, r3, #2", "ldrh r1, [r1]",
        "push {{r1, r3, r5, r6}}",

        // Its first cell.
        ".if {flat}",
        "mov r12, r3", "ldr r3, [r0, #4]", "subs r4, r4, r3", "adds r0, #20",
        "ldr r2, ={interpolators}",
        ".else",
        "subs r0, #{cell} - 8",
        "3: adds r0, #{cell} - 8", "ldm r0!, {{r1, r3}}", "cmp r4, r1", "bhs 3b",
        "subs r4, r4, r3", "lsls r1, r1, #2", "adds r1, r2", "mov r12, r1",
        "ldr r2, ={interpolators}",
        "ldm r0!, {{r1, r3, r5}}", "str r1, [r2, #0x10]", "str r3, [r2, #0x2c]", "str r5, [r2, #0x30]",
        ".endif",
        ".if {operation} <= {add}",
        start_lane!("str r1, [r2, #0x48]"), "str r5, [r2, #0x40]",
        start_lane!("str r1, [r2, #0x4c]"), "str r5, [r2, #0x44]",
        ".else", "adds r0, #32",
        ".endif",
        start_lane!("mov r9, r1"), "mov r8, r5",
        "lsls r4, r4, #1",
        start_lane!("str r1, [r2, #0x08]"), "str r5, [r2, #0x00]",
        start_lane!("str r1, [r2, #0x0c]"), "str r5, [r2, #0x04]",
        ".if !{flat}", "adds r0, #{cell} - 100", "str r0, [sp, #52]", ".endif",
        "mov r0, lr",

        // What few pairs need is here, within reach of a branch from the loop.
        ".if {bright} || {operation} == {add}", "b 4f", ".endif",
        ".if {operation} == {add}",
        // A field carried. `r7` is the plain sum.
        "23: ldr r6, [r0]", "subs r5, r7, r6", "ldr r3, ={tops}",
        "movs r4, r5", "eors r4, r6", "ands r4, r3",
        "movs r7, r5", "ands r7, r6", "ands r7, r3",
        "bics r5, r3", "bics r6, r3", "adds r5, r6",
        "movs r6, r5", "ands r6, r4", "orrs r6, r7", "eors r5, r4",
        "lsls r7, r6, #1", "lsrs r4, r6, #4", "subs r7, r4", "orrs r7, r5",
        "lsrs r6, r6, #5", "ldr r4, =0x00200020", "ands r6, r4", "orrs r7, r6",
        masks!(), "b 33f",
        ".endif",
        // A grey texel's three products are mended in a row.
        fix!("r6", "20", "30"),
        ".if {grey}", "30:", fix!("r1", "21", "31"), "31:",
        ".elseif {m33}", fix!("r4", "21", "31"),
        ".else", fix!("r6", "21", "31"),
        ".endif",
        fix!("r5", "22", "32"),
        ".if {operation} == {add}",
        // Black adds nothing.
        "24: ldr r7, [r2, #0x5c]", "add r8, r9", "adds r0, #4", "cmp r0, r12", "blo 5f", "b 7f",
        ".endif",

        "4:",
        ".if !{flat}", "ldr r5, [sp, #4]", "cmp r5, r12", "bhs 3f", "mov r12, r5", "3:", ".endif",
        ".if {operation} > {add}", "ldr r3, ={spread}", "movs r4, #0x7e", ".else", masks!(), ".endif",
        "40:",
        ".if {palette}", "ldr r1, [sp, #48]", ".endif",

        // A pair.
        "5:",
        ".if {operation} == {darken_evenly}",
        "mov r7, r8", "lsrs r7, r7, #20", "movs r5, #255", darken_pair!(),

        ".elseif {operation} == {darken}",
        texel!("r5"), texel!("r6"), "mov r7, r8", "lsrs r7, r7, #20",
        "subs r6, r6, r5", "adds r6, #{alike}", "cmp r6, #2 * {alike}", "bhi 26f",
        "cmp r5, #0", "beq 27f", darken_pair!(), "add r8, r9", "cmp r0, r12", "blo 5b", "b 7f",
        "26: adds r6, r5", "subs r6, #{alike}", "mov lr, r7", "push {{r6}}", darken!("0"), "pop {{r5}}", darken!("2"),
        "27: adds r0, #4",

        ".else",
        // The usual loop has two pairs to a turn.
        ".set .Lpairs, {pairs}",
        ".rept .Lpairs",
        texel!("r5"), texel!("r6"),
        ".if {m33} && {operation} != {add}", "bfi r5, r6, #16, #16", ".else", "lsls r6, r6, #16", "orrs r5, r6", ".endif",
        ".if {operation} == {add}", "beq 24b", ".endif",
        ".if {grey}",
        ".if {m33}", "ldr r1, [r2, #0x5c]", "lsrs r6, r1, #16", "mla r6, r6, r5, r10",
        ".else", "ldr r6, [r2, #0x74]", "muls r6, r5, r6", "add r6, r10", ".endif",
        ".if {m33}", "uxth r1, r1", "mla r1, r1, r5, r11", "lsr r7, r8, #{grey_shift}", "mla r5, r7, r5, r10",
        ".else",
        "ldr r1, [r2, #0x78]", "muls r1, r5, r1", "add r1, r11", "ldr r7, [r2, #0x5c]",
        "mov r7, r8", "lsrs r7, r7, #{grey_shift}", "muls r5, r7, r5", "add r5, r10",
        ".endif",
        ".if {bright}",
        "movs r7, r6", "orrs r7, r1", "orrs r7, r5",
        ".if {m33}", "tst r7, #0x80008000", "bne 20b", ".else", "bmi 20b", "lsls r7, r7, #16", "bmi 20b", ".endif",
        "32: lsls r6, r6, #1", "lsls r5, r5, #1",
        ".endif",
        "ands r6, r3", "lsrs r1, r1, #5 - {bright}", "ands r1, r4", "orrs r6, r1",
        "ands r5, r3", "lsrs r5, r5, #11", "orrs r5, r6",
        ".elseif {operation} <= {add} && {m33}",
        "ldr r3, [r2, #0x5c]",
        "and r6, r5, #{narrow}", "lsr r7, r8, #20", "mla r6, r6, r7, r10", check!("r6", "20", "30"),
        "and r6, r6, #{narrow} << 10", "lsrs r6, r6, #6",
        "lsrs r4, r5, #4", "and r4, r4, #{wide}", "uxth r7, r3", "mla r4, r4, r7, r11", check!("r4", "21", "31"),
        "and r4, r4, #{wide} << 8", "orrs r6, r4", "lsrs r6, r6, #4",
        "lsrs r5, r5, #11", "and r5, r5, #{narrow}", "lsrs r3, r3, #16", "mla r5, r5, r3, r10", check!("r5", "22", "32"),
        "and r5, r5, #{narrow} << 10", "orr r5, r6, r5, lsl #1",
        ".elseif {operation} <= {add}",
        "lsrs r6, r5, #11", "ands r6, r3", "ldr r7, [r2, #0x74]", "muls r6, r7, r6", "add r6, r10", check!("r6", "20", "30"),
        "lsrs r6, r6, #10", "ands r6, r3",
        // With no palette there is a register to spare.
        ".if {palette}", "lsls r6, r6, #11", "mov lr, r6", ".else", "lsls r1, r6, #11", ".endif",
        "lsrs r6, r5, #4", "ands r6, r4", "ldr r7, [r2, #0x78]", "muls r6, r7, r6", "add r6, r11", check!("r6", "21", "31"),
        "lsrs r6, r6, #8", "ands r6, r4", "lsls r6, r6, #4",
        "ands r5, r3", "mov r7, r8", "lsrs r7, r7, #20", "muls r5, r7, r5", "add r5, r10", check!("r5", "22", "32"),
        "lsrs r5, r5, #10", "ands r5, r3", "orrs r5, r6",
        ".if {palette}", "add r5, lr", ".else", "orrs r5, r1", ".endif",
        "ldr r7, [r2, #0x5c]",
        ".endif",
        ".set .Lpairs, .Lpairs - 1",
        ".if .Lpairs",
        "stm r0!, {{r5}}", "add r8, r9", "cmp r0, r12", "bhs 7f",
        ".endif",
        ".endr",
        ".if {operation} == {add}",
        "ldr r6, [r0]", "adds r7, r5, r6", "bcs 25f",
        "eors r5, r6", "eors r5, r7", "ldr r6, =0x08210820", "tst r5, r6", "beq 33f",
        "25: b 23b",
        "33: stm r0!, {{r7}}",
        ".else",
        "stm r0!, {{r5}}",
        ".endif",
        ".endif",
        "add r8, r9", "cmp r0, r12", "blo 5b",

        // The next cell, where only the steps change.
        "7:",
        ".if !{flat}",
        "ldr r5, [sp, #4]", "cmp r0, r5", "bhs 6f",
        "ldr r7, [sp, #52]", "ldr r6, [sp, #12]",
        "mov lr, r0", "ldm r7!, {{r0, r1}}", "subs r0, r0, r1", "lsls r0, r0, #2", "add r0, lr",
        "cmp r0, r5", "bls 3f", "movs r0, r5", "3: mov r12, r0",
        enter_cell!(), "mov r0, lr",
        "adds r7, #{cell} - 20", "str r7, [sp, #52]",
        ".if {m33}", "bne 40b", ".else", "b 40b", ".endif",
        ".endif",

        "6: pop {{r1, r3-r7}}",
        "cmp r3, r4", "beq 3f", "strh r1, [r4]",
        "3: lsls r0, r6, #31", "bcc 8f", "subs r6, #2", "strh r7, [r6]",
        "8: ldr r7, [sp]", "ldr r1, [sp, #4]", "cmp r7, r1",
        ".if {m33}", "bne 2b", ".else", "beq 3f", "b 2b", ".endif",
        "3: add sp, #32",
        "pop {{r4-r7}}",
        "mov r8, r4", "mov r9, r5", "mov r10, r6", "mov r11, r7",
        "pop {{r4-r7, pc}}",
        ".ltorg",
        operation = const OPERATION,
        pairs = const 1 + (OPERATION == REPLACE && BRIGHT == 0 && FLAT == 0) as u32,
        add = const ADD,
        darken = const DARKEN,
        darken_evenly = const DARKEN_EVENLY,
        palette = const (TEXELS == PALETTE) as u32,
        grey = const (TEXELS == GREY) as u32,
        grey_shift = const grey_gain_shift(BRIGHT != 0),
        bright = const BRIGHT,
        flat = const FLAT,
        m33 = const IS_M33 as u32,
        interpolators = const INTERPOLATORS,
        red_control = const gain_control(0, RED_PLACE, TEXELS, BRIGHT),
        green_control = const gain_control(1, 0, TEXELS, BRIGHT),
        even_dither = const DITHERS[0] << (TEXELS == GREY && BRIGHT == 0) as u32,
        odd_dither = const DITHERS[1] << (TEXELS == GREY && BRIGHT == 0) as u32,
        narrow = const NARROW,
        wide = const WIDE,
        tops = const TOPS,
        spread = const SPREAD,
        alike = const ALIKE,
        halves = const HALVES,
        cell = const size_of::<Cell>(),
    );
}
