//! Changes that keep an input's layout, which changes of single bytes seldom do.

use fastrand::Rng;

const INTEGERS: [i32; 10] = [0, 1, 2, 3, -1, -2, 0x7fff, 0xffff, i32::MAX, i32::MIN];
const FLOATS: [f32; 10] =
    [0.5, -1.0, 1e-4, 1e-40, 4096.0, 32_000.0, -32_000.0, 1e30, f32::INFINITY, f32::NAN];
const WORDS: [&str; 16] = [
    "{", "}", "\"", "/*", "", "0", "-1", "0.001", "1e-38", "255", "4096", "31900", "-31900",
    "99999", "-1e9", "3e38",
];
/// Headers and cameras are in this many bytes at the start, and deserve more than their share.
const HEAD: usize = 160;

/// Makes one change to `input`. Text borrows words and lines from `seeds`.
pub fn mutate(input: &mut Vec<u8>, seeds: &[Vec<u8>], random: &mut Rng) {
    let seed = &seeds[random.usize(..seeds.len())];
    if input.is_empty() {
        input.clone_from(seed);
    } else if seed.is_ascii() {
        mutate_text(input, seed, random);
    } else {
        mutate_numbers(input, random);
    }
}

fn mutate_text(input: &mut Vec<u8>, seed: &[u8], random: &mut Rng) {
    let by_lines = random.u8(..3) == 0;
    let is_gap = |byte: &u8| if by_lines { *byte == b'\n' } else { b" \t\n\"".contains(byte) };
    let pieces: Vec<_> = seed.split(is_gap).filter(|piece| !piece.is_empty()).collect();
    let borrowed = pieces[random.usize(..pieces.len())];
    let mut at = random.usize(..input.len());
    if random.bool() {
        at += input[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
    }
    let start = input[..at].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
    let end = input[at..].iter().position(is_gap).map_or(input.len(), |gap| at + gap);
    let (range, new) = match (by_lines, random.u8(..4)) {
        (_, 0) => (start..end, borrowed.to_vec()),
        (true, _) => (start..start, [borrowed, b"\n"].concat()),
        (false, 1) => (start..end, random.u8(..32).to_string().into()),
        (false, _) => (start..end, WORDS[random.usize(..WORDS.len())].into()),
    };
    input.splice(range, new);
}

fn mutate_numbers(input: &mut Vec<u8>, random: &mut Rng) {
    let reach = if random.u8(..8) == 0 { input.len().min(HEAD) } else { input.len() };
    let at = random.usize(..reach);
    let integer = INTEGERS[random.usize(..INTEGERS.len())].to_le_bytes();
    let new: &[u8] = match random.u8(..32) {
        0 => return input.truncate(at + 1),
        1..8 => &integer,
        8..12 => &integer[..2],
        12..20 => &FLOATS[random.usize(..FLOATS.len())].to_le_bytes(),
        _ => &[input[at] ^ 1 << random.u8(..8)],
    };
    input[at - at % new.len()..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
}
