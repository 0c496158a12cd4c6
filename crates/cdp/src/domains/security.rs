use crate::Done;
use crate::schema::domain;

domain! {
    "Security"
    commands {
        SetIgnoreCertificateErrors = "setIgnoreCertificateErrors" { ignore: bool } -> Done;
    }
}
