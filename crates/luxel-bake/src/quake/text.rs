//! The words of shader scripts and entity text.

use std::borrow::Cow;
use std::str::Utf8Chunk;

/// The game drops the rest of a longer word.
const MAX_WORD_BYTES: usize = 1023;

/// Text or a name in UTF-8 or Latin-1, or in UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => String::from_utf16le_lossy(rest).into(),
        [0xfe, 0xff, rest @ ..] => String::from_utf16be_lossy(rest).into(),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map_or_else(|_| rest.utf8_chunks().flat_map(characters).collect(), Cow::Borrowed),
    }
}

/// Scripts are pasted together from many, so one may have both encodings.
fn characters(chunk: Utf8Chunk<'_>) -> impl Iterator<Item = char> {
    chunk.valid().chars().chain(chunk.invalid().iter().copied().map(char::from))
}

/// The number that `word` starts with, or zero, as C's `atof` has it.
pub fn number(word: &str) -> f32 {
    let word = word.trim_start();
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
    let length = word.bytes().take(64).take_while(is_numeric).count();
    let value = (1..=length).rev().find_map(|end| word[..end].parse::<f32>().ok());
    value.filter(|value| value.is_finite()).unwrap_or(0.0)
}

/// Splits text at white space, keeping quoted strings whole and skipping comments.
pub struct Tokens<'t> {
    rest: &'t str,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text }
    }

    /// The text that has not been read.
    pub fn rest(&self) -> &'t str {
        self.rest
    }

    /// The next word of this line, unless it is a brace.
    pub fn argument(&mut self) -> Option<&'t str> {
        let is_same_line = self.skip_space(false);
        if is_same_line && !self.rest.starts_with(['{', '}']) { self.word() } else { None }
    }

    /// Passes over the rest of the line, as far as a brace.
    pub fn skip_arguments(&mut self) {
        while self.argument().is_some() {}
    }

    /// Whether it got to the next word, which it may not if that is on another line.
    fn skip_space(&mut self, across_lines: bool) -> bool {
        const LINE_ENDS: [char; 2] = ['\n', '\r'];
        loop {
            self.rest = self.rest.trim_start_matches(|c| c <= ' ' && !LINE_ENDS.contains(&c));
            if self.rest.starts_with("//") {
                self.rest = &self.rest[self.rest.find(LINE_ENDS).unwrap_or(self.rest.len())..];
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/").map_or("", |(_, after)| after);
            } else if !self.rest.starts_with(LINE_ENDS) {
                return true;
            } else if across_lines {
                self.rest = &self.rest[1..];
            } else {
                return false;
            }
        }
    }

    fn word(&mut self) -> Option<&'t str> {
        let (word, rest) = match self.rest.as_bytes() {
            [] => return None,
            [b'"', ..] => self.rest[1..].split_once('"').unwrap_or((&self.rest[1..], "")),
            [b'{' | b'}', ..] => self.rest.split_at(1),
            bytes => {
                let ends_at = |&at: &usize| {
                    matches!(bytes[at..], [..=b' ' | b'{' | b'}', ..] | [b'/', b'/' | b'*', ..])
                };
                self.rest.split_at((1..bytes.len()).find(ends_at).unwrap_or(bytes.len()))
            }
        };
        self.rest = rest;
        Some(&word[..word.floor_char_boundary(MAX_WORD_BYTES)])
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        self.skip_space(true);
        self.word()
    }
}
