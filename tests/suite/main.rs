//! daylit as its users meet it: the program, and the library's public API.

mod astronomy;
mod compare;
mod games;
mod images;
mod markers;
mod numbers;
mod overlays;
mod scenes;
mod spellings;
mod support;
