//! Extensions, PWAs, page tools, WebAuthn, recordings and DevTools windows.
