//! Prints the hashes of the golden runs.

fn main() {
    print!("{}", golden::hashes());
}
