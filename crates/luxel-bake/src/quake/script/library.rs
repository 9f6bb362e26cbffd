//! Finding a shader's text among all the scripts.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{Shader, parse};
use crate::quake::files::{Files, canonical, stem};
use crate::quake::limits::{self, MAX_SCRIPT_BYTES};
use crate::quake::text::{Tokens, decode};

/// The scripted shaders that a map names.
#[derive(Default)]
pub struct Library(BTreeMap<String, Shader>);

impl Library {
    /// Reads every script for the shaders in `wanted`, which are names without extensions.
    pub fn load(files: &Files, wanted: &BTreeSet<&str>) -> Result<Self> {
        let mut library = Self::default();
        let paths = files.list("scripts/", ".shader", 0);
        let size = files.size(paths.iter().copied(), MAX_SCRIPT_BYTES)?;
        limits::check(size, MAX_SCRIPT_BYTES, "bytes of shader scripts to search")?;
        // Of two definitions, the game takes that of the file that it lists last.
        for path in paths.into_iter().rev() {
            let bytes = files.read(path, MAX_SCRIPT_BYTES)?;
            for (name, body) in definitions(&decode(&bytes)) {
                let name = canonical(name);
                if wanted.contains(name.as_str()) {
                    library.0.entry(name).or_insert_with(|| parse::shader(body));
                }
            }
        }
        Ok(library)
    }

    pub fn get(&self, name: &str) -> Option<&Shader> {
        self.0.get(stem(name))
    }
}

/// Each shader's name, and its text from after the opening brace.
fn definitions(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut tokens = Tokens::new(text);
    std::iter::from_fn(move || {
        let name = tokens.by_ref().take_while(|&word| word != "{").filter(|&it| it != "}").last();
        let (body, mut depth) = (tokens.rest(), 1);
        while depth > 0
            && let Some(word) = tokens.next()
        {
            depth += i32::from(word == "{") - i32::from(word == "}");
        }
        let length = body.len() - tokens.rest().len();
        (!body.is_empty()).then(|| (name.unwrap_or_default(), &body[..length]))
    })
}
