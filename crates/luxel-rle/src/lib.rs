#![doc = include_str!("../README.md")]
#![no_std]

mod decoder;
mod error;
mod form;
pub mod pcx;
mod reader;
mod rows;
mod words;

pub use decoder::Decoder;
pub use error::Error;
pub use form::{Form, Run};
pub use pcx::Pcx;
pub use reader::Reader;
pub use rows::Rows;
pub use words::run_length;
