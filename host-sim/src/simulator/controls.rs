//! What the keys and the mouse mean.

use std::collections::HashSet;
use std::sync::mpsc::{Receiver, Sender, channel};

use luxel_math::Angle;
use luxel_walk::{Input, Legend, MenuKey, Switch};
use minifb::{InputCallback, Key, MouseButton, MouseMode, Window};

use crate::film::FilmKind;

pub const KEYS: &str = "\
Keys:
  W A S D, arrows     move and turn
  drag, PgUp PgDn     look
  Space, C            jump or rise, sink
  E, right button     shoot
  F, T                fly or walk, back to the tour
  Tab                 menu
  1 to 7              switch a technique (Shift: backwards)
  8                   wireframe, lightmaps, mip levels, stencil, overdraw
  P                   save a picture, and print its arguments
  R                   start or stop recording a GIF (Shift: a PNG)
  Esc                 quit";

const LEGEND: Legend = Legend {
    moving: ["WASD go  drag look  Space jump", "E shoot  F fly  T tour  Tab menu"],
    menu: "Arrows choose and change  Tab close",
};

/// A drag across the whole window turns this many degrees.
const SWEEP: f32 = 180.0;

/// The keys of [`Switch::ALL`].
const DIGITS: [Key; Switch::ALL.len()] =
    [Key::Key1, Key::Key2, Key::Key3, Key::Key4, Key::Key5, Key::Key6, Key::Key7, Key::Key8];

/// What a key does besides steering.
#[derive(Clone, Copy)]
pub enum Command {
    Quit,
    Fly,
    Tour,
    Turn(Switch, i8),
    Photograph,
    Record(FilmKind),
}

pub struct Controls {
    events: Receiver<(Key, bool)>,
    held: HashSet<Key>,
    had_focus: bool,
    /// Where the pointer was, if it was being dragged.
    grip: Option<(f32, f32)>,
}

struct Listener(Sender<(Key, bool)>);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        // It fails only once nobody reads the keys.
        let _ = self.0.send((key, is_down));
    }
}

impl Controls {
    pub fn attach(window: &mut Window) -> Self {
        let (sender, events) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self { events, held: HashSet::new(), had_focus: false, grip: None }
    }

    /// One frame's input.
    pub fn read(&mut self, window: &mut Window, is_menu_open: bool) -> (Input, Option<Command>) {
        // A key that is let go over another window sends nothing.
        if std::mem::replace(&mut self.had_focus, window.is_active()) && !self.had_focus {
            self.held.clear();
        }
        let pressed = self.next_press();
        let held = |keys: &[Key]| keys.iter().any(|key| self.held.contains(key));
        let axis = |positive: &[Key], negative: &[Key]| Input::axis(held(positive), held(negative));
        let input = Input {
            forward: axis(&[Key::W, Key::Up], &[Key::S, Key::Down]),
            strafe: axis(&[Key::A], &[Key::D]),
            rise: axis(&[Key::Space], &[Key::C]),
            turn: axis(&[Key::Left], &[Key::Right]),
            tilt: axis(&[Key::PageDown], &[Key::PageUp]),
            fire: held(&[Key::E]) || window.get_mouse_down(MouseButton::Right),
            menu: held(&[Key::Tab]),
            menu_key: pressed.and_then(menu_key),
            legend: LEGEND,
            ..Input::default()
        };
        let is_shifted = held(&[Key::LeftShift, Key::RightShift]);
        let command = pressed.filter(|&key| key != Key::Escape || !is_menu_open);
        let command = command.and_then(|key| command_of(key, is_shifted));
        (Input { look: self.drag(window), ..input }, command)
    }

    /// Takes in one change of a key, so that even the shortest tap lasts for a frame.
    fn next_press(&mut self) -> Option<Key> {
        let changes = |&(key, is_down): &(Key, bool)| match is_down {
            true => self.held.insert(key),
            false => self.held.remove(&key),
        };
        let (key, is_down) = self.events.try_iter().find(changes)?;
        is_down.then_some(key)
    }

    fn drag(&mut self, window: &Window) -> (Angle, Angle) {
        let pointer = window.get_unscaled_mouse_pos(MouseMode::Pass);
        let pointer = pointer.filter(|_| window.get_mouse_down(MouseButton::Left));
        let turn = |pixels| Angle::from_degrees(pixels * SWEEP / window.get_size().0.max(1) as f32);
        let moved = std::mem::replace(&mut self.grip, pointer).zip(pointer);
        moved.map(|(from, to)| (turn(from.0 - to.0), turn(to.1 - from.1))).unwrap_or_default()
    }
}

fn menu_key(key: Key) -> Option<MenuKey> {
    Some(match key {
        Key::Up | Key::W => MenuKey::Up,
        Key::Down | Key::S => MenuKey::Down,
        Key::Left | Key::A => MenuKey::Less,
        Key::Right | Key::D | Key::Enter => MenuKey::More,
        Key::Escape => MenuKey::Close,
        _ => return None,
    })
}

fn command_of(key: Key, is_shifted: bool) -> Option<Command> {
    Some(match key {
        Key::Escape => Command::Quit,
        Key::F => Command::Fly,
        Key::T => Command::Tour,
        Key::P => Command::Photograph,
        Key::R => Command::Record(if is_shifted { FilmKind::Png } else { FilmKind::Gif }),
        _ => {
            let switch = Switch::ALL[DIGITS.iter().position(|&digit| digit == key)?];
            Command::Turn(switch, if is_shifted { -1 } else { 1 })
        }
    })
}
