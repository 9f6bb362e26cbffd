//! The list of things in a map: spawn points, doors, portals and so on.

use std::collections::BTreeMap;

use glam::Vec3;

use super::text::{Tokens, decode, number};

/// Keys and values, all in lower case.
#[derive(Default)]
pub struct Entity(BTreeMap<String, String>);

impl Entity {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn class(&self) -> &str {
        self.text("classname").unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.text(key).map(number)
    }

    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut numbers = self.text(key)?.split_whitespace().map(number);
        Some(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)).into())
    }

    pub fn origin(&self) -> Vec3 {
        self.vector("origin").unwrap_or_default()
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & flag != 0)
    }

    /// Pitch, yaw and roll in degrees.
    pub fn angles(&self) -> Vec3 {
        self.vector("angles").unwrap_or_else(|| Vec3::Y * self.number("angle").unwrap_or(0.0))
    }

    /// The way that it points or moves. The angles -1 and -2 stand for up and down.
    pub fn direction(&self) -> Vec3 {
        match self.angles().to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            angles => {
                let [pitch, yaw, _] = angles.map(f32::to_radians);
                Vec3::new(pitch.cos() * yaw.cos(), pitch.cos() * yaw.sin(), -pitch.sin())
            }
        }
    }

    /// The index of its model in the map, if it is made of brushes.
    pub fn model(&self) -> Option<usize> {
        self.text("model")?.strip_prefix('*')?.parse().ok().filter(|&index| index > 0)
    }
}

/// All of a map's entities. The first is the world.
pub struct Entities {
    all: Vec<Entity>,
    by_name: BTreeMap<String, usize>,
}

impl Entities {
    /// Reads as much as makes sense, since a map can be drawn without any of it.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = decode(bytes).to_ascii_lowercase();
        let mut tokens = Tokens::new(&text);
        let (mut all, mut by_name) = (Vec::new(), BTreeMap::new());
        while tokens.any(|token| token == "{") {
            let mut entity = Entity::default();
            while let Some(key) = tokens.next().filter(|&key| key != "}") {
                let value = tokens.argument().unwrap_or_default();
                entity.0.entry(key.trim().to_owned()).or_insert_with(|| value.trim().to_owned());
            }
            if let Some(name) = entity.text("targetname") {
                by_name.entry(name.to_owned()).or_insert(all.len());
            }
            all.push(entity);
        }
        Self { all, by_name }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.all.iter()
    }

    pub fn world(&self) -> Option<&Entity> {
        self.all.first()
    }

    pub fn of_class<'e>(&'e self, class: &'e str) -> impl Iterator<Item = &'e Entity> {
        self.iter().filter(move |entity| entity.class() == class)
    }

    /// The first entity that has the name in the `target` of `entity`.
    pub fn target_of(&self, entity: &Entity) -> Option<&Entity> {
        Some(&self.all[*self.by_name.get(entity.text("target")?)?])
    }
}
