//! Chips, formats and sizes as the command line spells them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use luxel_board::PACK_OFFSET;
use luxel_pack::Chip;

/// The most that either chip can address.
pub const MAX_FLASH: usize = 16 << 20;

pub fn chip_name(chip: Chip) -> &'static str {
    match chip {
        Chip::Rp2040 => "rp2040",
        Chip::Rp2350 => "rp2350",
    }
}

/// Parses the name of one of `values`, and lists them in the help.
pub fn one_of<T: Copy + Send + Sync + 'static, const COUNT: usize>(
    values: [T; COUNT],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.map(name)).try_map(move |text| {
        values.into_iter().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("unknown")
    })
}

pub fn flash_size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let bytes = match (number.trim().parse::<f64>(), unit) {
        (Ok(number), "" | "b") => number,
        (Ok(number), "k" | "kb" | "kib") => number * 1024.0,
        (Ok(number), "m" | "mb" | "mib") => number * 1024.0 * 1024.0,
        _ => return Err("give a size such as 4M or 1536K".into()),
    } as usize;
    if bytes <= PACK_OFFSET as usize || bytes > MAX_FLASH {
        return Err("give a size over 256K, which the firmware takes, and up to 16M".into());
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flash_size_has_any_usual_spelling_and_must_be_possible() {
        for text in ["1.5M", "1536k", " 1536 KiB", "1.5mb", "1572864"] {
            assert_eq!(flash_size(text), Ok(1536 << 10));
        }
        for text in ["", "M", "4", "256K", "17M", "-4M", "4G", "nan", "1e99"] {
            assert!(flash_size(text).is_err(), "{text}");
        }
    }
}
