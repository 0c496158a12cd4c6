use crate::Done;
use crate::schema::domain;

domain! {
    "IO"
    commands {
        Close = "close" { handle: String } -> Done;
        Read = "read" { handle: String, size: usize } -> Piece;
    }
    received {
        Piece { base64_encoded: bool = default, data: String, eof: bool }
    }
}
