//! Whether a node has been given to another item since the caller saw it.

use super::*;

cases!(
    fn a_mark_that_leaves_the_row_is_no_reuse(page: &mut Page) {
        page.show("<ul><li><span id=dot>●</span><button>Untitled.ipynb</button><span id=age>now</span></ul>");
        assert_eq!(page.reuse_by("Untitled.ipynb", "dot.remove(); age.textContent = '1 min ago'"), None);
    }

    fn a_count_in_a_name_is_no_reuse(page: &mut Page) {
        page.show("<button id=inbox>Inbox (3)</button>");
        assert_eq!(page.reuse_by("Inbox (3)", "inbox.textContent = 'Inbox (4)'"), None);
    }

    fn a_status_that_changes_in_the_row_is_no_reuse(page: &mut Page) {
        page.show(
            "<table><tr><th>State<th>Who<th><tr><td id=first>Pending<td>Ada<td><button>Open</button>\
            <tr><td>Pending<td>Bob<td><button>Open</button><tr><td>Pending<td>Cy<td><button>Open</button></table>",
        );
        assert_eq!(page.reuse_by("Open", "first.textContent = 'Paid'"), None);
    }

    fn another_name_is_a_reuse(page: &mut Page) {
        page.show("<button id=act>Archive</button>");
        assert_eq!(
            page.reuse_by("Archive", "act.textContent = 'Delete'").unwrap(),
            r#"button "Archive" is now button "Delete""#
        );
    }

    fn a_number_that_tells_controls_apart_is_a_reuse(page: &mut Page) {
        page.show("<button id=first>Ship 7</button><button>Ship 8</button>");
        assert_eq!(
            page.reuse_by("Ship 7", "first.textContent = 'Ship 9'").unwrap(),
            r#"button "Ship 7" is now button "Ship 9""#
        );
    }

    fn another_item_in_the_row_is_a_reuse(page: &mut Page) {
        page.show("<ul><li><b id=who>Ada</b><button>Edit</button><li><b>Bob</b><button>Edit</button></ul>");
        assert_eq!(
            page.reuse_by("Edit", "who.textContent = 'Cy'").unwrap(),
            r#"button "Edit" at "Ada" is now button "Edit" at "Cy""#
        );
    }

    fn boxes_with_the_same_control_count_as_rows(page: &mut Page) {
        page.show("<div><b id=who>Ada</b><button>Edit</button></div><div><b>Bob</b><button>Edit</button></div>");
        assert_eq!(
            page.reuse_by("Edit", "who.textContent = 'Cy'").unwrap(),
            r#"button "Edit" at "Ada" is now button "Edit" at "Cy""#
        );
    }

    fn text_beside_a_control_that_stands_alone_may_change(page: &mut Page) {
        page.show("<div><b id=hint>Unsaved</b><button>Save</button></div>");
        assert_eq!(page.reuse_by("Save", "hint.textContent = 'Up to date'"), None);
    }
);
