//! Key names and combinations, on a US keyboard.

use tabscope_cdp::input::DispatchKeyEvent;

use crate::error::{Error, Result};

const SHIFT: u8 = 8;
const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u32,
    /// What it types.
    pub text: String,
    /// Its bit in the protocol's `modifiers`, if it is a modifier.
    pub modifier: u8,
    pub needs_shift: bool,
}

/// Modifiers, then the key that is pressed while they are held.
#[derive(Clone, Debug)]
pub struct Chord(pub(crate) Vec<Key>);

/// Keys that are held during a click.
#[derive(Clone, Default)]
pub struct Modifiers(pub(crate) Vec<Key>);

impl Modifiers {
    /// Other keys than Shift, Control, Alt and Meta are passed over.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut keys: Vec<_> = names.into_iter().filter_map(Key::parse).filter(|key| key.modifier != 0).collect();
        keys.sort_by_key(|key| key.modifier);
        keys.dedup();
        Self(keys)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|key| &*key.key)
    }
}

/// Name, code, key code, other spellings.
#[rustfmt::skip]
const NAMED: &[(&str, &str, u32, &[&str])] = &[
    ("Alt", "AltLeft", 18, &["Option"]), ("Control", "ControlLeft", 17, &["Ctrl"]),
    ("Meta", "MetaLeft", 91, &["Cmd", "Command", "Win", "Super"]), ("Shift", "ShiftLeft", 16, &[]),
    ("Alt", "AltRight", 18, &[]), ("Control", "ControlRight", 17, &[]), ("Meta", "MetaRight", 92, &[]), ("Shift", "ShiftRight", 16, &[]),
    ("Enter", "Enter", 13, &["Return", "\n", "\r"]), ("Enter", "NumpadEnter", 13, &[]), ("Tab", "Tab", 9, &["\t"]),
    ("Escape", "Escape", 27, &["Esc"]), (" ", "Space", 32, &["Spacebar"]), ("Backspace", "Backspace", 8, &[]),
    ("Delete", "Delete", 46, &["Del"]), ("Insert", "Insert", 45, &[]), ("Home", "Home", 36, &[]), ("End", "End", 35, &[]),
    ("PageUp", "PageUp", 33, &[]), ("PageDown", "PageDown", 34, &[]),
    ("ArrowLeft", "ArrowLeft", 37, &["Left"]), ("ArrowUp", "ArrowUp", 38, &["Up"]),
    ("ArrowRight", "ArrowRight", 39, &["Right"]), ("ArrowDown", "ArrowDown", 40, &["Down"]),
    ("CapsLock", "CapsLock", 20, &[]), ("NumLock", "NumLock", 144, &[]), ("ScrollLock", "ScrollLock", 145, &[]),
    ("Pause", "Pause", 19, &[]), ("PrintScreen", "PrintScreen", 44, &[]), ("ContextMenu", "ContextMenu", 93, &[]), ("Help", "Help", 47, &[]),
    ("*", "NumpadMultiply", 106, &[]), ("+", "NumpadAdd", 107, &[]), ("-", "NumpadSubtract", 109, &[]),
    (".", "NumpadDecimal", 110, &[]), ("/", "NumpadDivide", 111, &[]),
    ("AudioVolumeMute", "AudioVolumeMute", 173, &[]), ("AudioVolumeDown", "AudioVolumeDown", 174, &[]), ("AudioVolumeUp", "AudioVolumeUp", 175, &[]),
    ("MediaTrackNext", "MediaTrackNext", 176, &[]), ("MediaTrackPrevious", "MediaTrackPrevious", 177, &[]),
    ("MediaStop", "MediaStop", 178, &[]), ("MediaPlayPause", "MediaPlayPause", 179, &[]),
];

/// Plain, shifted, code, key code.
#[rustfmt::skip]
const PUNCTUATION: &[(char, char, &str, u32)] = &[
    (';', ':', "Semicolon", 186), ('=', '+', "Equal", 187), (',', '<', "Comma", 188), ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190), ('/', '?', "Slash", 191), ('`', '~', "Backquote", 192), ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220), (']', '}', "BracketRight", 221), ('\'', '"', "Quote", 222),
];

fn printing_keys() -> impl Iterator<Item = (char, char, String, u32)> {
    let letters =
        ('a'..='z').zip('A'..='Z').map(|(plain, shifted)| (plain, shifted, format!("Key{shifted}"), shifted.into()));
    let digits = ('0'..='9')
        .zip(")!@#$%^&*(".chars())
        .map(|(plain, shifted)| (plain, shifted, format!("Digit{plain}"), plain.into()));
    letters
        .chain(digits)
        .chain(PUNCTUATION.iter().map(|&(plain, shifted, code, key_code)| (plain, shifted, code.to_owned(), key_code)))
}

impl Key {
    fn new(key: &str, code: &str, key_code: u32) -> Self {
        let text = match key {
            "Enter" => "\r",
            _ if key.chars().count() == 1 => key,
            _ => "",
        };
        let modifier = ["Alt", "Control", "Meta", "Shift"].iter().position(|it| *it == key).map_or(0, |bit| 1 << bit);
        Self { key: key.into(), code: code.into(), key_code, text: text.into(), modifier, needs_shift: false }
    }

    /// The key that types `character`. One that no key has comes as an input method would send it.
    pub fn typing(character: char) -> Self {
        let text = character.to_string();
        match printing_keys().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character)) {
            Some((plain, _, code, key_code)) => {
                Self { needs_shift: plain != character, ..Self::new(&text, &code, key_code) }
            }
            None => Self::by_name(&text).unwrap_or_else(|| Self::new(&text, "", 0)),
        }
    }

    fn by_name(name: &str) -> Option<Self> {
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        if let Some((key, code, key_code, _)) =
            NAMED.iter().find(|(key, code, _, others)| is(key) || is(code) || others.iter().any(|it| is(it)))
        {
            return Some(Self::new(key, code, *key_code));
        }
        let function = (1..=24).map(|number| (format!("F{number}"), format!("F{number}"), 111 + number));
        let keypad = (0..=9).map(|digit| (digit.to_string(), format!("Numpad{digit}"), 96 + digit));
        let by_code = printing_keys().map(|(plain, _, code, key_code)| (plain.to_string(), code, key_code));
        function
            .chain(keypad)
            .chain(by_code)
            .find(|(_, code, _)| is(code))
            .map(|(key, code, key_code)| Self::new(&key, &code, key_code))
    }

    fn parse(name: &str) -> Option<Self> {
        let name = Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or(name);
        let mut characters = name.chars();
        match (characters.next()?, characters.next()) {
            (only, None) => Some(Self::typing(only)),
            _ => Self::by_name(name),
        }
    }
}

fn key_event(kind: &'static str, key: &Key, modifiers: u8) -> DispatchKeyEvent {
    let modifiers = modifiers | if key.needs_shift { SHIFT } else { 0 };
    let location = if key.code.starts_with("Numpad") {
        3
    } else if key.modifier == 0 {
        0
    } else {
        1 + u8::from(key.code.ends_with("Right"))
    };
    let types = kind == "keyDown" && !key.text.is_empty();
    DispatchKeyEvent {
        kind: if kind == "keyDown" && !types { "rawKeyDown" } else { kind },
        key: key.key.clone(),
        code: Some(key.code.clone()),
        text: types.then(|| key.text.clone()),
        windows_virtual_key_code: Some(key.key_code),
        modifiers,
        location: location % 3,
        is_keypad: location == 3,
        commands: None,
    }
}

impl Key {
    /// The protocol's bits for those of the keys that are modifiers.
    pub(crate) fn held(keys: &[Self]) -> u8 {
        keys.iter().fold(0, |all, key| all | key.modifier)
    }

    pub(crate) fn downs(keys: &[Self]) -> impl Iterator<Item = DispatchKeyEvent> {
        keys.iter().enumerate().map(|(at, key)| key_event("keyDown", key, Self::held(&keys[..=at])))
    }

    pub(crate) fn ups(keys: &[Self]) -> impl Iterator<Item = DispatchKeyEvent> {
        keys.iter().enumerate().rev().map(|(at, key)| key_event("keyUp", key, Self::held(&keys[..at])))
    }
}

impl Chord {
    pub fn types_character(&self) -> bool {
        self.0.last().is_some_and(|key| key.text.chars().any(|it| !it.is_control()))
    }

    /// `Enter`, `Control+Shift+R`, `Control++`.
    pub fn parse(text: &str) -> Result<Self> {
        let (held, last) = match text.strip_suffix('+') {
            Some(held) if held.is_empty() || held.ends_with('+') => (held.strip_suffix('+').unwrap_or(held), "+"),
            _ => text.rsplit_once('+').unwrap_or(("", text)),
        };
        let modifier_names: Vec<_> = if held.is_empty() { Vec::new() } else { held.split('+').collect() };

        let mut keys: Vec<Key> = Vec::new();
        for name in modifier_names {
            let key = Key::parse(name).filter(|key| key.modifier != 0 && !keys.contains(key));
            keys.push(key.ok_or_else(|| Error::NotAModifier(name.into()))?);
        }
        let mut key = Key::parse(last).ok_or_else(|| Error::UnknownKey(last.into()))?;
        let modifiers = Key::held(&keys);
        if let Some((plain, shifted, ..)) = printing_keys().find(|(.., code, _)| *code == key.code) {
            if modifiers & SHIFT != 0 {
                key = Key::typing(shifted);
            } else if modifiers != 0 && plain.is_ascii_alphabetic() {
                // People write Control+A for the key, not the capital.
                key = Key::typing(plain);
            }
        }
        if modifiers & !SHIFT != 0 {
            key.text.clear();
        }
        keys.push(key);
        Ok(Self(keys))
    }

    pub(crate) fn pastes(&self) -> bool {
        let holds = |modifiers: u8| self.0.iter().any(|key| key.modifier & modifiers != 0);
        let ends_with = |code: &str| self.0.last().is_some_and(|key| key.code == code);
        ends_with("KeyV") && holds(CONTROL | META) || ends_with("Insert") && holds(SHIFT)
    }

    /// On macOS, editing shortcuts are the work of the menu and the system's key bindings, which key events do not
    /// reach.
    pub(crate) fn macos_command(&self) -> Option<String> {
        let (modifiers, code) = (Key::held(&self.0), &*self.0.last()?.code);
        let is_shifted = modifiers & SHIFT != 0;
        let command = match (modifiers & !SHIFT, code) {
            // A caller seldom knows the browser's system, so Control does what it does elsewhere.
            (META | CONTROL, "KeyZ") if is_shifted => "redo",
            (META | CONTROL, _) if is_shifted && code.starts_with("Key") => return None,
            (META | CONTROL, "KeyA") => "selectAll",
            (META | CONTROL, "KeyC") => "copy",
            (META | CONTROL, "KeyV") => "paste",
            (META | CONTROL, "KeyX") => "cut",
            (META | CONTROL, "KeyZ") => "undo",
            (META, "ArrowLeft") => "moveToLeftEndOfLine",
            (META, "ArrowRight") => "moveToRightEndOfLine",
            (META, "ArrowUp") => "moveToBeginningOfDocument",
            (META, "ArrowDown") => "moveToEndOfDocument",
            (META, "Backspace") => "deleteToBeginningOfLine",
            (META, "Delete") => "deleteToEndOfLine",
            (ALT, "ArrowLeft") => "moveWordLeft",
            (ALT, "ArrowRight") => "moveWordRight",
            (ALT, "ArrowUp") => "moveToBeginningOfParagraph",
            (ALT, "ArrowDown") => "moveToEndOfParagraph",
            (ALT, "Backspace") => "deleteWordBackward",
            (ALT, "Delete") => "deleteWordForward",
            _ => return None,
        };
        let selects = is_shifted && command.starts_with("move");
        Some(format!("{command}{}", if selects { "AndModifySelection" } else { "" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `scripts/fuzz` makes a long run of this.
    #[test]
    fn a_chord_is_modifiers_and_one_key_or_a_clear_refusal() {
        let rounds = std::env::var("TABSCOPE_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
        let pieces =
            ["+", "+", "+", "ctrl", "Shift", "Meta", "a", "A", "F12", " ", "é", "🙂", "Enter", "\n", "\0", "Key", "1"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..rounds {
            let text: String = (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            match Chord::parse(&text) {
                Ok(Chord(keys)) => {
                    assert!(keys.split_last().unwrap().1.iter().all(|key| key.modifier != 0), "{text:?}")
                }
                Err(error) => assert!(matches!(error, Error::UnknownKey(_) | Error::NotAModifier(_)), "{text:?}"),
            }
        }
    }
}
