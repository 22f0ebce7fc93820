//! Prints the hash that the C, C# and LÖVE hosts must come to.

#[path = "../../../tests/hosts/reference.rs"]
mod reference;

fn main() -> gumption::Result<()> {
    println!("{:016x}", reference::play()?.hash());
    Ok(())
}
