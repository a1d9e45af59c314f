//! Prints the F1 pages of Flank's classes as XML documents, each followed by a NUL.
//!
//! Godot's `--doctool` dumps an extension's signatures and defaults, but not the text that the
//! extension hands to the editor. This program links the extension to get that text.

// Linking the crate is what registers its classes.
extern crate flank_godot as _;

fn main() {
    for page in godot::docs::__gather_xml_docs() {
        print!("{page}\0");
    }
}
