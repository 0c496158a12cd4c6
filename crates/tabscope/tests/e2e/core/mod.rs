//! Pages, input, console, network and the reply path.
