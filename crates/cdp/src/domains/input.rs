use serde_json::Value;

use crate::Done;
use crate::schema::domain;

domain! {
    "Input"
    commands {
        DispatchDragEvent = "dispatchDragEvent" { kind as "type": &'static str, x: f64, y: f64, data: Value } -> Done;
        DispatchKeyEvent = "dispatchKeyEvent" {
            kind as "type": &'static str,
            key: String,
            code: Option<String>,
            text: Option<String>,
            windows_virtual_key_code: Option<u32>,
            modifiers: u8,
            location: u8,
            is_keypad: bool,
            commands: Option<Vec<String>>,
        } -> Done;
        DispatchMouseEvent = "dispatchMouseEvent" {
            kind as "type": &'static str,
            x: f64,
            y: f64,
            button: Option<&'static str>,
            buttons: Option<u8>,
            click_count: Option<u8>,
            force: Option<f64>,
            modifiers: u8,
            delta_x: Option<f64>,
            delta_y: Option<f64>,
        } -> Done;
        DispatchTouchEvent = "dispatchTouchEvent" { kind as "type": &'static str, touch_points: Vec<TouchPoint> } -> Done;
        InsertText = "insertText" { text: String } -> Done;
        SetInterceptDrags = "setInterceptDrags" { enabled: bool } -> Done;
    }
    events {
        DragIntercepted = "dragIntercepted" {
            /// Handed back to the browser as it came.
            data: Value,
        }
    }
    sent {
        TouchPoint { x: f64, y: f64 }
    }
}
