//! The kinds of code at which a value is noted.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Function,
    Loop,
    Variable,
    Member,
    Call,
    /// An `await` or a `yield`.
    Await,
    /// An operator with its operands, or a template.
    Operation,
    /// `+=`, `++` and the like, whose text holds their target.
    Update,
    /// `&&`, `||`, `??` or `? :`, whose value is that of one operand.
    Choice,
    /// A constant, an array or an object that is written out.
    Literal,
    /// Code without a value, such as a `break` or the end of a function.
    Marker,
}
