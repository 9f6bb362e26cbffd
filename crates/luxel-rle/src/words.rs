//! Finding and filling runs four bytes at a time.

/// A one in each byte.
const ONES: u32 = 0x0101_0101;

/// How many bytes at the start of `bytes` equal the first.
///
/// ```
/// assert_eq!(luxel_rle::run_length(b"aaaaaaaaaab"), 10);
/// ```
#[inline(always)]
pub fn run_length(bytes: &[u8]) -> usize {
    let &[value, second, third, ..] = bytes else { return to_the_end(bytes) };
    if second != value {
        return 1;
    }
    if third != value {
        return 2;
    }
    // Those three reach the first whole word.
    let repeated = u32::from(value) * ONES;
    for pair in bytemuck::pod_align_to::<u8, u32>(bytes).1.as_chunks::<2>().0 {
        if let Some(word) = pair.iter().find(|&&word| word != repeated) {
            let passed = core::ptr::from_ref(word).addr() - bytes.as_ptr().addr();
            return passed + low_zero_bytes(u32::from_le(word ^ repeated));
        }
    }
    to_the_end(bytes)
}

/// The length of a run that is known to take all but the last seven bytes.
#[inline(never)]
fn to_the_end(bytes: &[u8]) -> usize {
    let known = bytes.len().saturating_sub(7);
    known + bytes[known..].iter().take_while(|&byte| Some(byte) == bytes.first()).count()
}

/// Of a word that is not zero.
#[inline(always)]
fn low_zero_bytes(word: u32) -> usize {
    // Armv6-M, the target with no atomics, cannot count zeros.
    if cfg!(target_has_atomic = "32") {
        word.trailing_zeros() as usize / 8
    } else if word << 16 != 0 {
        usize::from(word << 24 == 0)
    } else {
        2 + usize::from(word << 8 == 0)
    }
}

/// Runs are short, and storing a few bytes twice costs less than `memset` does.
#[inline(never)]
pub(crate) fn fill(out: &mut [u8], value: u8) {
    let len = out.len();
    if len < 3 {
        if len > 0 {
            (out[0], out[len - 1]) = (value, value);
        }
        return;
    }
    (0..3).for_each(|index| (out[index], out[len - 3 + index]) = (value, value));
    for word in bytemuck::pod_align_to_mut::<u8, u32>(out).1 {
        *word = u32::from(value) * ONES;
        // Keeps the compiler from making this a call after all.
        core::hint::black_box(());
    }
}
