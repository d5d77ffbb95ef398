fn main() {
    hookset_link::at_fixed_address();
}
