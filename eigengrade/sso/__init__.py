"""Signing in with a school's account, by OpenID Connect. See docs/sign-on.md."""
