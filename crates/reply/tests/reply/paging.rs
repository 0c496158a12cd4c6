use tabscope_reply::{Paging, Text};

use super::*;

/// The rows of a page, where each row is its own size, and the lines that tell of the other pages.
fn page(rows: &[usize], page_size: Option<usize>, index: usize, room: usize) -> (Vec<usize>, String) {
    let (rows, pagination) = Paging { page_size, page_idx: Some(index) }.cut(rows, room, |bytes| *bytes);
    let mut text = Text::default();
    pagination.render(&mut text);
    (rows.into(), Masker::default().show_text(&text))
}

#[test]
fn a_page_names_the_next() {
    assert_eq!(
        page(&[1, 2, 3, 4, 5], Some(2), 1, 99),
        (vec![3, 4], "Showing 3-4 of 5 (Page 2 of 3).\nNext page: 2\n".into())
    );
}

#[test]
fn the_last_page_names_none() {
    assert_eq!(page(&[1, 2, 3], Some(2), 1, 99), (vec![3], "Showing 3-3 of 3 (Page 2 of 2).\n".into()));
}

#[test]
fn a_page_ends_where_its_rows_would_not_fit() {
    assert_eq!([0, 1].map(|index| page(&[40, 50, 30, 20], Some(3), index, 100).0), [[40, 50], [30, 20]]);
}

#[test]
fn a_row_that_fits_nowhere_has_a_page_of_its_own() {
    assert_eq!([0, 1, 2].map(|index| page(&[1, 500, 2], None, index, 100).0), [[1], [500], [2]]);
}

#[test]
fn a_page_that_does_not_exist_gives_the_first_and_says_so() {
    let told = "There is no such page, so this is the first.\nShowing 1-2 of 2 (Page 1 of 1).\n";
    assert_eq!(page(&[1, 2], None, 7, 99), (vec![1, 2], told.into()));
}

#[test]
fn an_empty_list_has_one_page() {
    assert_eq!(page(&[], None, 0, 99), (vec![], "Showing 0-0 of 0 (Page 1 of 1).\n".into()));
}
