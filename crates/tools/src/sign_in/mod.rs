//! Signing in without a password in the model's context: secrets by name, and saved state.

pub mod secrets;
pub mod state_file;
