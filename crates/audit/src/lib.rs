//! Installs and runs Lighthouse.
