fn main() {
    hookset_link::for_a_quick_start();
}
