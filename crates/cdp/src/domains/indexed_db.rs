use crate::Done;
use crate::schema::domain;

domain! {
    "IndexedDB"
    commands {
        DeleteDatabase = "deleteDatabase" { security_origin: String, database_name: String } -> Done;
    }
}
