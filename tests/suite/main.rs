//! daylit as its users meet it: the program, and the library's public API.

mod compare;
mod images;
mod markers;
mod scenes;
mod support;
