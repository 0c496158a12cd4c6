//! The record of what an app's rewritten code did, and the answers to questions about it. Knows nothing of I/O or Chrome.

mod absence;
mod answer;
mod catalog;
mod comparison;
mod failures;
mod flow;
mod function;
mod line;
mod origin;
mod reading;
mod record;
mod requests;
mod rows;
mod run;
mod secrecy;
mod showing;
mod slice;
mod steps;
mod stream;
mod tree;
mod unfolding;
mod value;
mod writers;

pub use answer::{Answer, Page};
pub use catalog::Catalog;
pub use line::LineProblem;
pub use origin::Unexplained;
pub use record::{Action, Left, Record, SentRequest};
pub use rows::{Author, CallHead, Evaluation, Function, Link, Operand, Outcome, Reason, Row, Written};
pub use run::Run;
pub use secrecy::Secrecy;
pub use showing::Shower;
pub use tabscope_source::rewrite::{Form, Role};
pub use writers::{Drawing, ElementWrite, Writer};
