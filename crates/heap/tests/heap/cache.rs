use std::fs::File;
use std::sync::Arc;

use tabscope_heap::{Cache, Watch};

use crate::builder::{Heap, varied};

#[test]
fn the_cache_is_bounded_and_notices_a_changed_file() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, c] = ["a", "b", "c"].map(|name| folder.path().join(name));
    for path in [&a, &b, &c] {
        std::fs::write(path, varied().to_string()).unwrap();
    }
    let load = |cache: &Cache, path| cache.load(path, File::open(path).unwrap(), &Watch::default());

    let by_size = Cache::new(9, 1);
    assert!(load(&by_size, &a).is_ok() && load(&by_size, &b).is_ok());
    assert_eq!([&a, &b].map(|path| by_size.close(path)), [false, true]);

    let cache = Cache::new(2, u64::MAX);
    let first = load(&cache, &a).unwrap();
    load(&cache, &b).unwrap();
    assert!(Arc::ptr_eq(&first, &load(&cache, &a).unwrap()));
    load(&cache, &c).unwrap();
    assert!(!cache.close(&b), "the least recently used goes");

    std::fs::write(&a, Heap::new().json().to_string()).unwrap();
    assert_eq!(load(&cache, &a).unwrap().summary().static_data.node_count, 1);
    std::fs::write(&a, "{").unwrap();
    assert!(load(&cache, &a).is_err());
    assert_eq!([&a, &c].map(|path| cache.close(path)), [false, true]);
}
