//! Compiles the library into the image that the program embeds.

#[path = "src/image.rs"]
mod image;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let output = std::path::Path::new(&std::env::var("OUT_DIR")?).join("library.image");
    Ok(std::fs::write(output, image::build("library".as_ref())?)?)
}
