//! Reads Chrome performance traces and derives metrics, insights and their causes.
