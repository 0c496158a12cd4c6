//! Traces and insights.
